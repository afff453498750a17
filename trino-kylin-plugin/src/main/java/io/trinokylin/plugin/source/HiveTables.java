package io.trinokylin.plugin.source;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.trino.plugin.hive.HiveColumnHandle;
import io.trino.plugin.hive.HivePartitionManager;
import io.trino.plugin.hive.HiveTableHandle;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.NullableValue;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.TypeUtils;
import io.trinokylin.store.model.TableName;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Small facts about Hive's handles. */
public final class HiveTables {
    private HiveTables() {}

    public static TableName name(HiveTableHandle table) {
        return new TableName(table.getSchemaName(), table.getTableName());
    }

    public static SchemaTableName name(TableName table) {
        return new SchemaTableName(table.schema(), table.name());
    }

    /** Returns the visible columns, in the table's order. */
    public static Stream<HiveColumnHandle> columns(HiveTableHandle table) {
        return Stream.concat(table.getDataColumns().stream(), table.getPartitionColumns().stream());
    }

    public static Optional<HiveColumnHandle> partitionColumn(HiveTableHandle table, String name) {
        return table.getPartitionColumns().stream()
                .filter(column -> column.getName().equals(name))
                .findFirst();
    }

    /** Returns the handle with a filter applied, so that Hive skips the partitions and row groups that it can. */
    public static HiveTableHandle filter(
            ConnectorMetadata hive, ConnectorSession session, HiveTableHandle table, TupleDomain<ColumnHandle> filter) {
        return filter.isAll()
                ? table
                : hive.applyFilter(session, table, new Constraint(filter))
                        .map(result -> (HiveTableHandle) result.getHandle())
                        .orElse(table);
    }

    public static HiveTableHandle filterPartitions(
            ConnectorMetadata hive, ConnectorSession session, HiveTableHandle table, TupleDomain<String> partitions) {
        return filter(
                hive,
                session,
                table,
                partitions.transformKeys(name -> partitionColumn(table, name).orElseThrow()));
    }

    /** Returns the handle of those of a scan's partitions that are among the named ones. */
    static HiveTableHandle onlyPartitions(
            ConnectorMetadata hive, ConnectorSession session, HiveTableHandle whole, Set<String> names) {
        if (whole.getPartitionColumns().isEmpty()) {
            return whole;
        }
        // With several keys, a filter on each also lets in other combinations of their values.
        HiveTableHandle table = filterPartitions(hive, session, whole, enclose(whole, names));
        return new HiveTableHandle(
                table.getSchemaName(),
                table.getTableName(),
                table.getTableParameters(),
                table.getPartitionColumns(),
                table.getDataColumns(),
                table.getPartitions().isPresent()
                        ? Optional.empty()
                        : Optional.of(table.getPartitionNames().orElse(List.copyOf(names)).stream()
                                .filter(names::contains)
                                .toList()),
                table.getPartitions()
                        .map(all -> all.stream()
                                .filter(partition -> names.contains(partition.getPartitionId()))
                                .toList()),
                table.getCompactEffectivePredicate(),
                table.getEnforcedConstraint(),
                table.getTablePartitioning(),
                table.getBucketFilter(),
                table.getAnalyzePartitionValues(),
                table.getConstraintColumns(),
                table.getProjectedColumns(),
                table.getTransaction(),
                table.isRecordScannedFiles(),
                table.getMaxScannedFileSize());
    }

    /** Returns the values of a partition's keys. */
    public static Map<HiveColumnHandle, NullableValue> keys(HiveTableHandle table, String partition) {
        if (table.getPartitionColumns().isEmpty()) {
            return Map.of();
        }
        Map<ColumnHandle, NullableValue> keys = HivePartitionManager.parsePartition(
                        table.getSchemaTableName(), partition, table.getPartitionColumns())
                .getKeys();
        return Maps.toMap(table.getPartitionColumns(), column -> requireNonNull(keys.get(column)));
    }

    /** Returns, for each partition column that a domain can describe, the values that it has in the named partitions. */
    public static TupleDomain<String> enclose(HiveTableHandle table, Collection<String> partitions) {
        List<Map<HiveColumnHandle, NullableValue>> keys =
                partitions.stream().map(partition -> keys(table, partition)).toList();
        return TupleDomain.withColumnDomains(table.getPartitionColumns().stream()
                .filter(column -> !keys.isEmpty() && !TypeUtils.typeHasNaN(column.getType()))
                .collect(toImmutableMap(HiveColumnHandle::getName, column -> {
                    List<NullableValue> values = keys.stream()
                            .map(partition -> requireNonNull(partition.get(column)))
                            .toList();
                    return Domain.create(
                            ValueSet.copyOf(
                                    column.getType(),
                                    values.stream()
                                            .filter(value -> !value.isNull())
                                            .map(NullableValue::getValue)
                                            .toList()),
                            values.stream().anyMatch(NullableValue::isNull));
                })));
    }
}
