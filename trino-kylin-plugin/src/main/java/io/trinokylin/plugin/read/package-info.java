/** Reads cuboids and rolls them up, on workers. */
@NullMarked
package io.trinokylin.plugin.read;

import org.jspecify.annotations.NullMarked;
