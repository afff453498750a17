/** Turns a model file into a model, checking it against the real tables. */
@NullMarked
package io.trinokylin.builder.model;

import org.jspecify.annotations.NullMarked;
