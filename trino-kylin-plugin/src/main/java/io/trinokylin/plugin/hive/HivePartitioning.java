package io.trinokylin.plugin.hive;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static java.util.Objects.requireNonNull;

import io.trino.plugin.hive.HiveColumnHandle;
import io.trino.plugin.hive.HivePartitionManager;
import io.trino.plugin.hive.HiveTableHandle;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.predicate.NullableValue;
import io.trino.spi.type.Type;
import io.trinokylin.plugin.source.Partitioning;
import java.util.List;
import java.util.Map;

/** Hive's partitions, which are named by their keys' values, as in {@code dt=2024-01-31/country=US}. */
record HivePartitioning(SchemaTableName table, List<HiveColumnHandle> columns, Map<String, Type> keys)
        implements Partitioning {
    static HivePartitioning of(HiveTableHandle table) {
        return new HivePartitioning(
                table.getSchemaTableName(),
                table.getPartitionColumns(),
                table.getPartitionColumns().stream()
                        .collect(toImmutableMap(HiveColumnHandle::getName, HiveColumnHandle::getType)));
    }

    @Override
    public Map<String, NullableValue> valuesOf(String partition) {
        if (columns.isEmpty()) {
            return Map.of();
        }
        Map<ColumnHandle, NullableValue> values =
                HivePartitionManager.parsePartition(table, partition, columns).getKeys();
        return columns.stream()
                .collect(toImmutableMap(HiveColumnHandle::getName, column -> requireNonNull(values.get(column))));
    }
}
