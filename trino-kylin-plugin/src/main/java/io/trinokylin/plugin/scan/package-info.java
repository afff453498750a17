/** Filters, lookups and expressions over batches of rows, whether they come from a cuboid or from Hive. */
@NullMarked
package io.trinokylin.plugin.scan;

import org.jspecify.annotations.NullMarked;
