/** The benchmarks. */
@NullMarked
package io.trinokylin.testing.benchmark;

import org.jspecify.annotations.NullMarked;
