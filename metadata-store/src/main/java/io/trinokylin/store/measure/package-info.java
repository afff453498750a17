/** The aggregate functions that cubes answer, and the kinds of state that they need. */
@NullMarked
package io.trinokylin.store.measure;

import org.jspecify.annotations.NullMarked;
