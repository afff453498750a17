package io.trinokylin.store.model;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.Optional;

/**
 * The rows that a model is about.
 *
 * @param sql a predicate over the columns' qualified names
 * @param restrictions the same predicate as Trino offers it to the connector
 */
public record RowFilter(String sql, List<Column> columns, List<Restriction> restrictions) {
    /** Keeps the rows for which an expression is in one of some ranges, or is NULL if that is allowed. */
    public record Restriction(@JsonProperty("form") ExpressionTree tree, List<Range> ranges, boolean nulls) {}

    /** A range of values, each spelled as the connector spells constants. An absent bound is no bound. */
    public record Range(Optional<String> low, boolean lowIncluded, Optional<String> high, boolean highIncluded) {}
}
