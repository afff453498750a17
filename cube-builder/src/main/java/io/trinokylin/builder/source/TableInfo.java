package io.trinokylin.builder.source;

import static java.util.stream.Collectors.joining;

import io.trinokylin.store.Sql;
import io.trinokylin.store.model.Column;
import io.trinokylin.store.model.TableName;
import io.trinokylin.store.model.TimeAxis;
import io.trinokylin.store.segment.SchemaFingerprint;
import java.util.List;
import java.util.Map;

/**
 * A Hive table.
 *
 * @param types each column's type, in the table's order
 * @param fileColumns the hidden columns that together name a row's file
 */
public record TableInfo(
        TableName name, Map<String, String> types, SchemaFingerprint fingerprint, List<String> fileColumns) {
    public String fileColumnsSql() {
        return fileColumns.stream().map(Sql::identifier).collect(joining(", "));
    }

    public List<Column> columns(String alias, String origin) {
        return types.entrySet().stream()
                .map(column -> new Column(alias, column.getKey(), column.getValue(), origin))
                .toList();
    }

    public List<String> partitionKeys() {
        return types.keySet().stream().filter(this::isPartitionKey).toList();
    }

    /** Returns whether a partition's name tells the time of its rows. */
    public boolean isPartitionedBy(TimeAxis axis) {
        return axis.columns().stream().allMatch(column -> isPartitionKey(column.name()));
    }

    public boolean isPartitionKey(String column) {
        return fingerprint.columns().getOrDefault(column, "").startsWith(SchemaFingerprint.KEY);
    }
}
