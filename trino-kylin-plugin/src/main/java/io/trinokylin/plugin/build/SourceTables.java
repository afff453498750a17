package io.trinokylin.plugin.build;

import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.type.TypeManager;
import io.trinokylin.plugin.base.AccessRules;
import io.trinokylin.plugin.base.ListedTable;
import io.trinokylin.plugin.source.Source;
import io.trinokylin.plugin.source.SourceLister;
import io.trinokylin.plugin.source.SourceTable;
import io.trinokylin.store.model.StoredColumn;
import io.trinokylin.store.model.TableName;
import io.trinokylin.store.segment.SchemaFingerprint;
import io.trinokylin.store.task.Task;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The tables that describe a task's source table. */
final class SourceTables {
    private SourceTables() {}

    /**
     * Lists each column's name, type and entry in the fingerprint. The fingerprint's settings, and the names of the
     * file columns, are repeated on every row.
     */
    static SystemTable columns(Source source, ConnectorTableHandle scan) {
        SourceTable table = source.table(scan);
        SchemaFingerprint fingerprint = table.fingerprint();
        return new ListedTable(
                BuildTables.name(Task.LAYOUT),
                text("name", "type", "signature", "settings", "file_columns"),
                _ -> source.format().columns(scan).values().stream()
                        .map(source.format()::describe)
                        .map(column -> List.of(
                                column.getName(),
                                column.getType().getDisplayName(),
                                requireNonNull(fingerprint.columns().get(column.getName())),
                                fingerprint.settings(),
                                String.join(",", table.fileColumns())))
                        .toList());
    }

    /** Lists each file's key, version, time and size, then its partition. */
    static SystemTable files(Source source, SourceTable table, Optional<Set<String>> partitions) {
        return new ListedTable(
                BuildTables.name(Task.FILES),
                withPartition(table, "$file", "$version", "$modified", "$bytes"),
                _ -> SourceLister.listPartitions(source, table, partitions).files().values().stream()
                        .map(file -> row(
                                table,
                                file.partition(),
                                file.key(),
                                file.version(),
                                Long.toString(file.modified()),
                                Long.toString(file.bytes())))
                        .toList());
    }

    static SystemTable partitions(SourceTable table) {
        return new ListedTable(
                BuildTables.name(Task.PARTITIONS),
                withPartition(table),
                _ -> table.partitionNames().stream()
                        .map(name -> row(table, name))
                        .toList());
    }

    /** Returns some columns of text, then a partition's name and the values of its keys. */
    private static List<ColumnMetadata> withPartition(SourceTable table, String... first) {
        return Streams.concat(
                        text(first).stream(),
                        text("$partition").stream(),
                        table.partitioning().keys().entrySet().stream()
                                .map(key -> new ColumnMetadata(key.getKey(), key.getValue())))
                .toList();
    }

    private static List<@Nullable Object> row(SourceTable table, String partition, String... first) {
        List<@Nullable Object> row = new ArrayList<>(List.of(first));
        row.add(partition);
        table.partitioning().valuesOf(partition).values().forEach(key -> row.add(key.getValue()));
        return row;
    }

    static SystemTable restrictions(TableName table, List<StoredColumn> columns, TypeManager types) {
        return new ListedTable(
                BuildTables.name(Task.RESTRICTIONS),
                text("table"),
                access -> AccessRules.isUnrestricted(access, table, columns, types)
                        ? List.of()
                        : List.of(List.of(table.toString())));
    }

    /** Lists a view's columns, each with the view's SQL, catalog and schema. It has no rows for a table. */
    static SystemTable view(Optional<ConnectorViewDefinition> definition) {
        return new ListedTable(
                BuildTables.name(Task.VIEW),
                text("name", "sql", "catalog", "schema"),
                _ -> definition.stream()
                        .flatMap(view -> view.getColumns().stream()
                                .map(column -> Arrays.asList(
                                        column.getName().toLowerCase(ENGLISH),
                                        view.getOriginalSql(),
                                        view.getCatalog().orElse(null),
                                        view.getSchema().orElse(null))))
                        .toList());
    }

    private static List<ColumnMetadata> text(String... names) {
        return Arrays.stream(names)
                .map(name -> new ColumnMetadata(name, VARCHAR))
                .toList();
    }
}
