/** Talks to Trino over JDBC. */
@NullMarked
package io.trinokylin.builder.trino;

import org.jspecify.annotations.NullMarked;
