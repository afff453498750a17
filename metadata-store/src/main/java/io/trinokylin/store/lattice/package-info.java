/** Which combinations of dimensions become cuboids. */
@NullMarked
package io.trinokylin.store.lattice;

import org.jspecify.annotations.NullMarked;
