package io.trinokylin.plugin.query;

import io.trino.spi.predicate.Domain;
import io.trinokylin.store.model.Column;

/**
 * The rows of the time buckets that a cube cannot answer for: those whose value of a column of the fact table is in a
 * domain.
 *
 * @param rows how many there are
 */
public record Edges(Column column, Domain values, long rows) {}
