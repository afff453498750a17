/**
 * Columns of a batch of rows, dictionary encoding, and a vectorised group-by. Builds, merges and queries all run on it.
 */
@NullMarked
package io.trinokylin.plugin.vector;

import org.jspecify.annotations.NullMarked;
