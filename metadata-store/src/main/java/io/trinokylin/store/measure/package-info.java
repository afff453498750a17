/** The kinds of measure, and what a cuboid stores for each. */
@NullMarked
package io.trinokylin.store.measure;

import org.jspecify.annotations.NullMarked;
