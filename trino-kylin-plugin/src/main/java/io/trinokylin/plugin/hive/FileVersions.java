package io.trinokylin.plugin.hive;

import com.google.common.collect.Lists;
import io.trino.metastore.Partition;
import io.trino.plugin.hive.HiveSplit;
import io.trino.plugin.hive.HiveTableHandle;
import io.trino.plugin.hive.Schema;
import io.trino.plugin.hive.metastore.SemiTransactionalHiveMetastore;
import io.trino.spi.connector.ConnectorSplit;
import io.trinokylin.plugin.source.FileListing;
import io.trinokylin.store.Ids;
import io.trinokylin.store.Sql;
import io.trinokylin.store.segment.SchemaFingerprint;
import io.trinokylin.store.task.Task;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Gives each file of a table a digest of all that could change its rows, apart from the table's
 * {@link SchemaFingerprint}.
 */
final class FileVersions {
    /** Table properties that change without changing a row. Formats such as text carry them all in their splits. */
    private static final Pattern VOLATILE = Pattern.compile(
            "transient_lastDdlTime|num(Files|Rows|Partitions).*|rawDataSize|totalSize|COLUMN_STATS_ACCURATE|STATS_GENERATED.*"
                    + "|last_modified_.*|(trino|presto)_(query_id|version)|comment|columns\\.comments|spark\\.sql\\.statistics\\..*|impala\\..*|impala_.*"
                    + "|CRAWL_RUN_ID|UPDATED_BY_CRAWLER|CrawlerSchema\\w+Version|objectCount|recordCount|sizeKey|averageRecordSize");

    private final SemiTransactionalHiveMetastore metastore;
    private final HiveTableHandle table;
    private final Map<String, String> partitions = new HashMap<>();

    FileVersions(SemiTransactionalHiveMetastore metastore, HiveTableHandle table) {
        this.metastore = metastore;
        this.table = table;
    }

    /** Returns each split's file. */
    List<FileListing.File> of(List<ConnectorSplit> batch) {
        List<HiveSplit> splits = Lists.transform(batch, HiveSplit.class::cast);
        List<String> unknown = splits.stream()
                .map(HiveSplit::getPartitionName)
                .filter(name -> !partitions.containsKey(name))
                .distinct()
                .toList();
        // The transaction's cache may have lost the partitions since the split loader fetched them, so they are asked
        // for together.
        Map<String, Optional<Partition>> fetched = table.getPartitionColumns().isEmpty() || unknown.isEmpty()
                ? Map.of()
                : metastore.getPartitionsByNames(table.getSchemaName(), table.getTableName(), unknown);
        return splits.stream()
                .map(split -> new FileListing.File(
                        Ids.digest(List.of(
                                partitions.computeIfAbsent(
                                        split.getPartitionName(),
                                        name -> describe(
                                                name, split.getSchema(), fetched.getOrDefault(name, Optional.empty()))),
                                split.getPath(),
                                split.getEstimatedFileSize() + "@" + split.getFileModifiedTime())),
                        table.getPartitionColumns().isEmpty()
                                ? split.getPath()
                                : split.getPath() + Task.FILE_KEY_SEPARATOR + split.getPartitionName(),
                        split.getPartitionName(),
                        split.getFileModifiedTime(),
                        split.getEstimatedFileSize()))
                .toList();
    }

    static String describe(String name, Schema schema, Optional<Partition> partition) {
        StringBuilder text = new StringBuilder(name).append('\n').append(schema.serializationLibraryName());
        new TreeMap<>(schema.serdeProperties()).forEach((key, value) -> {
            if (!VOLATILE.matcher(key).matches()) {
                text.append('\n').append(Sql.string(key)).append('=').append(Sql.string(value));
            }
        });
        partition.stream()
                .flatMap(known -> known.getColumns().stream())
                .forEach(column ->
                        text.append('\n').append(column.getName()).append(':').append(column.getType()));
        return text.toString();
    }
}
