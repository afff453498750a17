/** Cuboid files: writing them, reading them, and keeping hot parts in memory. */
@NullMarked
package io.trinokylin.plugin.storage;

import org.jspecify.annotations.NullMarked;
