/** Turns a workload into models. */
@NullMarked
package io.trinokylin.builder.recommend;

import org.jspecify.annotations.NullMarked;
