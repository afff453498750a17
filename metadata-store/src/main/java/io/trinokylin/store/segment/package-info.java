/** Segments: what was built, and from which version of the source. */
@NullMarked
package io.trinokylin.store.segment;

import org.jspecify.annotations.NullMarked;
