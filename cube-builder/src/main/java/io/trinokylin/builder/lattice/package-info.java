/** Which combinations of dimensions become cuboids. */
@NullMarked
package io.trinokylin.builder.lattice;

import org.jspecify.annotations.NullMarked;
