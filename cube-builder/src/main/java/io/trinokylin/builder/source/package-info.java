/** Finds out what a model's tables are and hold. */
@NullMarked
package io.trinokylin.builder.source;

import org.jspecify.annotations.NullMarked;
