package io.trinokylin.plugin.base;

import io.trino.spi.connector.SchemaTableName;
import io.trinokylin.store.model.TableName;

/** Converts between the store's names of tables and Trino's. */
public final class TableNames {
    private TableNames() {}

    public static SchemaTableName toTrino(TableName table) {
        return new SchemaTableName(table.schema(), table.name());
    }
}
