/** Wires the builder's services together, for the command line and the console. */
@NullMarked
package io.trinokylin.builder.workspace;

import org.jspecify.annotations.NullMarked;
