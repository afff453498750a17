package io.trinokylin.store.model;

import io.trinokylin.store.Sql;

/** A table of the catalog, in lower case. */
public record TableName(String schema, String name) {
    public String sql() {
        return Sql.identifier(schema) + "." + Sql.identifier(name);
    }

    @Override
    public String toString() {
        return schema + "." + name;
    }
}
