package io.trinokylin.plugin.build;

import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNull;

import io.trino.plugin.hive.HiveColumnHandle;
import io.trino.plugin.hive.HiveTableHandle;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.SystemTable;
import io.trinokylin.plugin.catalog.ListedTable;
import io.trinokylin.plugin.source.HiveTables;
import io.trinokylin.plugin.source.Listing;
import io.trinokylin.store.segment.Layout;
import io.trinokylin.store.task.Task;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables that describe a task's source table. */
final class SourceTables {
    private SourceTables() {}

    /** Lists each column's name, type and entry in the layout. The layout's settings are repeated on every row. */
    static SystemTable layout(HiveTableHandle table, Layout layout) {
        return new ListedTable(
                BuildTables.name(Task.LAYOUT),
                text("name", "type", "signature", "settings"),
                _ -> HiveTables.columns(table)
                        .map(column -> List.of(
                                column.getName(),
                                column.getType().getDisplayName(),
                                requireNonNull(layout.columns().get(column.getName())),
                                layout.settings()))
                        .toList());
    }

    /** Lists each file's path, version and partition, then the values of the partition columns. */
    static SystemTable files(HiveTableHandle table, Supplier<Listing> listing) {
        List<HiveColumnHandle> keys = table.getPartitionColumns();
        List<ColumnMetadata> columns = Stream.concat(
                        text(Task.PATH, "$version", "$partition").stream(),
                        keys.stream().map(key -> new ColumnMetadata(key.getName(), key.getType())))
                .toList();
        return new ListedTable(
                BuildTables.name(Task.FILES),
                columns,
                _ -> listing.get().files().entrySet().stream()
                        .map(entry -> {
                            Listing.File file = entry.getValue();
                            List<@Nullable Object> row =
                                    new ArrayList<>(List.of(file.path(), entry.getKey(), file.partition()));
                            HiveTables.keys(table, file.partition()).values().forEach(key -> row.add(key.getValue()));
                            return row;
                        })
                        .toList());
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
