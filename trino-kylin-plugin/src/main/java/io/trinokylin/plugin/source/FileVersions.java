package io.trinokylin.plugin.source;

import io.trino.plugin.hive.HiveSplit;
import io.trino.plugin.hive.HiveTableHandle;
import io.trino.plugin.hive.metastore.SemiTransactionalHiveMetastore;
import io.trinokylin.store.Ids;
import io.trinokylin.store.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Gives each file of a table a digest of all that could change its rows, apart from the table's {@link Layout}. */
final class FileVersions {
    /** Table properties that change without changing a row. Formats such as text carry them all in their splits. */
    private static final Pattern VOLATILE = Pattern.compile(
            "transient_lastDdlTime|num(Files|Rows|Partitions).*|rawDataSize|totalSize|COLUMN_STATS_ACCURATE|STATS_GENERATED.*"
                    + "|last_modified_.*|(trino|presto)_(query_id|version)|comment|columns\\.comments|spark\\.sql\\.statistics\\..*|impala\\..*|impala_.*");

    private final SemiTransactionalHiveMetastore metastore;
    private final HiveTableHandle table;
    private final Map<String, String> partitions = new HashMap<>();

    FileVersions(SemiTransactionalHiveMetastore metastore, HiveTableHandle table) {
        this.metastore = metastore;
        this.table = table;
    }

    String of(HiveSplit split) {
        String partition = partitions.computeIfAbsent(split.getPartitionName(), _ -> describePartition(split));
        return Ids.digest(
                List.of(partition, split.getPath(), split.getEstimatedFileSize() + "@" + split.getFileModifiedTime()));
    }

    private String describePartition(HiveSplit split) {
        StringBuilder text = new StringBuilder(split.getPartitionName())
                .append('\n')
                .append(split.getSchema().serializationLibraryName());
        new TreeMap<>(split.getSchema().serdeProperties()).forEach((key, value) -> {
            if (!VOLATILE.matcher(key).matches()) {
                text.append('\n').append(Sql.string(key)).append('=').append(Sql.string(value));
            }
        });
        if (!table.getPartitionColumns().isEmpty()) {
            // The split loader has just fetched the partition, so the transaction's cache has it.
            metastore
                    .getPartitionsByNames(
                            table.getSchemaName(), table.getTableName(), List.of(split.getPartitionName()))
                    .values()
                    .stream()
                    .flatMap(Optional::stream)
                    .flatMap(partition -> partition.getColumns().stream())
                    .forEach(column -> text.append('\n')
                            .append(column.getName())
                            .append(':')
                            .append(column.getType()));
        }
        return text.toString();
    }
}
