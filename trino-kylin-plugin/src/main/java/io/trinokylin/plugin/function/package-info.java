/** SQL functions. They work on any rows, and a cube answers them where it can. */
@NullMarked
package io.trinokylin.plugin.function;

import org.jspecify.annotations.NullMarked;
