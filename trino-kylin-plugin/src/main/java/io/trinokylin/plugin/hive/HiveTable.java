package io.trinokylin.plugin.hive;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.trino.plugin.hive.HiveColumnHandle;
import io.trino.plugin.hive.HiveSessionProperties;
import io.trino.plugin.hive.HiveTableHandle;
import io.trino.plugin.hive.TransactionalMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.predicate.TupleDomain;
import io.trinokylin.plugin.source.FileListing;
import io.trinokylin.plugin.source.SourceTable;
import io.trinokylin.store.model.TableName;
import io.trinokylin.store.segment.SchemaFingerprint;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * A Hive table. It has no versions, so its name identifies it.
 *
 * @param configuredSettings those of the catalog that change the values that files give
 */
record HiveTable(
        TransactionalMetadata hive,
        ConnectorSession session,
        HiveTableHandle handle,
        HivePartitioning partitioning,
        String configuredSettings)
        implements SourceTable {
    @Override
    public TableName name() {
        return new TableName(handle.getSchemaName(), handle.getTableName());
    }

    @Override
    public Object identity() {
        return name();
    }

    @Override
    public SchemaFingerprint fingerprint() {
        String settings = configuredSettings + ", orc by name " + HiveSessionProperties.isUseOrcColumnNames(session)
                + ", parquet by name " + HiveSessionProperties.isUseParquetColumnNames(session);
        return new SchemaFingerprint(
                settings,
                HiveFormat.visibleColumns(handle)
                        .collect(toImmutableMap(
                                HiveColumnHandle::getName,
                                column -> (column.isPartitionKey()
                                                ? SchemaFingerprint.KEY
                                                : column.getBaseHiveColumnIndex())
                                        + " " + column.getType().getDisplayName())));
    }

    @Override
    public List<String> partitionNames() {
        return hive.getMetastore()
                .getPartitionNames(handle.getSchemaName(), handle.getTableName())
                .orElse(List.of());
    }

    @Override
    public List<String> fileColumns() {
        // Two partitions can share one directory.
        return partitioning.keys().isEmpty() ? List.of("$path") : List.of("$path", "$partition");
    }

    @Override
    public ConnectorTableHandle scan(TupleDomain<String> partitions) {
        return filter(handle.withProjectedColumns(Set.of()), partitions);
    }

    @Override
    public void validateScan(TupleDomain<String> partitions) {
        if (HiveSessionProperties.isQueryPartitionFilterRequired(session)) {
            hive.validateScan(session, scan(partitions));
        }
    }

    private HiveTableHandle filter(HiveTableHandle scan, TupleDomain<String> partitions) {
        if (partitions.isAll()) {
            return scan;
        }
        Map<String, HiveColumnHandle> keys = Maps.uniqueIndex(partitioning.columns(), HiveColumnHandle::getName);
        return hive.applyFilter(
                        session, scan, new Constraint(partitions.transformKeys(name -> requireNonNull(keys.get(name)))))
                .map(result -> (HiveTableHandle) result.getHandle())
                .orElse(scan);
    }

    @Override
    public ConnectorTableHandle onlyPartitions(ConnectorTableHandle scan, Set<String> names) {
        if (partitioning.keys().isEmpty()) {
            return scan;
        }
        HiveTableHandle table = filter((HiveTableHandle) scan, partitioning.enclose(names));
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

    @Override
    public Function<List<ConnectorSplit>, List<FileListing.File>> fileIdentifier() {
        return new FileVersions(hive.getMetastore(), handle)::of;
    }
}
