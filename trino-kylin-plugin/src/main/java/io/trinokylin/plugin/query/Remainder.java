package io.trinokylin.plugin.query;

import io.trino.spi.predicate.TupleDomain;
import io.trinokylin.store.task.Task;

/**
 * Rows of the fact table that a cube's answer leaves to the source: those of some files that pass a filter on the
 * table's columns.
 */
public record Remainder(Task.Pin files, TupleDomain<String> filter) implements SideScan {}
