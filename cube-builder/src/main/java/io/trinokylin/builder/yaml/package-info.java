/** Reads YAML so that every mistake in a file can be reported at once, with its line. */
@NullMarked
package io.trinokylin.builder.yaml;

import org.jspecify.annotations.NullMarked;
