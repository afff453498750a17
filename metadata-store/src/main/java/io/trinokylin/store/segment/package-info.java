/** Segments: what was built, from which version of the source, and the rules for keeping them current. */
@NullMarked
package io.trinokylin.store.segment;

import org.jspecify.annotations.NullMarked;
