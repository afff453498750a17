/** Compares a cube's segments with the files that the source has now. */
@NullMarked
package io.trinokylin.plugin.freshness;

import org.jspecify.annotations.NullMarked;
