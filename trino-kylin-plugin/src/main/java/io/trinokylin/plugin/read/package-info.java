/** Scans of cubes: their handles and splits, and the roll-up that a worker runs. */
@NullMarked
package io.trinokylin.plugin.read;

import org.jspecify.annotations.NullMarked;
