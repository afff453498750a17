package io.trinokylin.builder.source;

import io.trinokylin.store.BadInputException;
import io.trinokylin.store.model.Column;
import io.trinokylin.store.model.ExpressionTree;
import io.trinokylin.store.model.Join;
import io.trinokylin.store.model.RowFilter;
import io.trinokylin.store.model.TableName;
import io.trinokylin.store.task.CapturedView;
import java.util.List;
import java.util.Optional;

/**
 * What checking a model needs to know of the catalog. Each method throws {@link BadInputException} with Trino's reason.
 */
public interface SourceCatalog {
    /** A view's SQL, the catalog and schema of the names in it that have none, and its columns' names. */
    record View(String sql, Optional<String> catalog, Optional<String> schema, List<String> columns) {}

    String name();

    Optional<View> view(TableName name);

    TableInfo describe(TableName table);

    /** Returns what the connector is offered for a view, and for one of its columns. */
    CapturedView captureView(TableName view, Optional<String> column);

    long rows(TableName table);

    /** Returns whether no row can match two rows of a join's table. */
    boolean isUnique(Join join);

    /** Returns what the connector is offered for a predicate over the columns' qualified names. */
    List<RowFilter.Restriction> captureFilter(String sql, List<Column> columns);

    /** Returns the form in which the connector is offered an expression over the columns' qualified names. */
    ExpressionTree capture(String sql, List<Column> columns);

    /**
     * Returns a few values of SQL over a table's columns, as text.
     *
     * @param ofPartitions whether it reads only partition keys, so that no file need be opened
     */
    List<String> sample(TableName table, String sql, boolean ofPartitions);
}
