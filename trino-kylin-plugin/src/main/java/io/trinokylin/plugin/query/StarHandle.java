package io.trinokylin.plugin.query;

import static java.util.stream.Collectors.joining;

import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.SchemaTableName;
import io.trinokylin.plugin.base.KylinHandle;
import io.trinokylin.plugin.base.TableNames;
import java.util.List;

/**
 * The joins, filters and projections that have been offered so far. It cannot be scanned: an aggregation must follow.
 */
public record StarHandle(StarQuery query, List<ColumnHandle> columns) implements KylinHandle {
    @Override
    public SchemaTableName tableName() {
        return TableNames.toTrino(query.sources().getFirst().table());
    }

    @Override
    public String toString() {
        return tableName() + describeRest();
    }

    /** Describes what follows the first table. */
    public String describeRest() {
        return query.sources().stream()
                        .skip(1)
                        .map(source -> " join " + source.table())
                        .collect(joining())
                + (query.where().isEmpty() ? "" : " where " + query.where());
    }
}
