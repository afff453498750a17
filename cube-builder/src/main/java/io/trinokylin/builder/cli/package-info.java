/** The command line. */
@NullMarked
package io.trinokylin.builder.cli;

import org.jspecify.annotations.NullMarked;
