/** The Star Schema Benchmark: its tables, its model and its queries. */
@NullMarked
package io.trinokylin.builder.demo;

import org.jspecify.annotations.NullMarked;
