package io.trinokylin.plugin.build;

import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import io.trino.plugin.hive.HiveTableHandle;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.type.TypeManager;
import io.trinokylin.plugin.AccessRules;
import io.trinokylin.plugin.catalog.ListedTable;
import io.trinokylin.plugin.source.HiveTables;
import io.trinokylin.plugin.source.Listing;
import io.trinokylin.store.model.StoredColumn;
import io.trinokylin.store.model.TableName;
import io.trinokylin.store.segment.Layout;
import io.trinokylin.store.task.Task;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The tables that describe a task's source table. */
final class SourceTables {
    private SourceTables() {}

    /** Lists each column's name, type and entry in the layout. The layout's settings, and the names of the file columns, are repeated on every row. */
    static SystemTable layout(HiveTableHandle table, Layout layout) {
        return new ListedTable(
                BuildTables.name(Task.LAYOUT),
                text("name", "type", "signature", "settings", "file_columns"),
                _ -> HiveTables.columns(table)
                        .map(column -> List.of(
                                column.getName(),
                                column.getType().getDisplayName(),
                                requireNonNull(layout.columns().get(column.getName())),
                                layout.settings(),
                                table.getPartitionColumns().isEmpty() ? "$path" : "$path,$partition"))
                        .toList());
    }

    /** Lists each file's key, version and time, then its partition. */
    static SystemTable files(HiveTableHandle table, Supplier<Listing> listing) {
        return new ListedTable(
                BuildTables.name(Task.FILES),
                withPartition(table, "$file", "$version", "$modified"),
                _ -> listing.get().files().entrySet().stream()
                        .map(entry -> {
                            Listing.File file = entry.getValue();
                            String key = table.getPartitionColumns().isEmpty()
                                    ? file.path()
                                    : file.path() + Task.FILE_KEY_SEPARATOR + file.partition();
                            return row(table, file.partition(), key, entry.getKey(), Long.toString(file.modified()));
                        })
                        .toList());
    }

    static SystemTable partitions(HiveTableHandle table, Supplier<List<String>> names) {
        return new ListedTable(
                BuildTables.name(Task.PARTITIONS),
                withPartition(table),
                _ -> names.get().stream().map(name -> row(table, name)).toList());
    }

    /** Returns some columns of text, then a partition's name and the values of its keys. */
    private static List<ColumnMetadata> withPartition(HiveTableHandle table, String... first) {
        return Streams.concat(
                        text(first).stream(),
                        text("$partition").stream(),
                        table.getPartitionColumns().stream()
                                .map(key -> new ColumnMetadata(key.getName(), key.getType())))
                .toList();
    }

    private static List<@Nullable Object> row(HiveTableHandle table, String partition, String... first) {
        List<@Nullable Object> row = new ArrayList<>(List.of(first));
        row.add(partition);
        HiveTables.keys(table, partition).values().forEach(key -> row.add(key.getValue()));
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
