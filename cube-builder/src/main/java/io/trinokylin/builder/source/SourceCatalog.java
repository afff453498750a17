package io.trinokylin.builder.source;

import io.trinokylin.store.model.Column;
import io.trinokylin.store.model.Form;
import io.trinokylin.store.model.TableName;
import java.util.List;

/** What checking a model needs to know of the catalog. Each method throws {@link BadInputException} with Trino's reason. */
public interface SourceCatalog {
    TableInfo describe(TableName table);

    /** Returns the form in which the connector is offered an expression over the columns' qualified names. */
    Form capture(String sql, List<Column> columns);

    /** Returns a few of a column's values, as text. */
    List<String> sample(TableName table, String column);
}
