/** What the builder's packages share. */
@NullMarked
package io.trinokylin.builder;

import org.jspecify.annotations.NullMarked;
