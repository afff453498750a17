/** Drives the packaged product, for tests and benchmarks. */
@NullMarked
package io.trinokylin.testing;

import org.jspecify.annotations.NullMarked;
