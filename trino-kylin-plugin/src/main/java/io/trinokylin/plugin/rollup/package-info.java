/** Vectorised grouping and aggregation. Builds, merges and queries all run on it. */
@NullMarked
package io.trinokylin.plugin.rollup;

import org.jspecify.annotations.NullMarked;
