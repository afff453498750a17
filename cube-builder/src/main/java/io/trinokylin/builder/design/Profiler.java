package io.trinokylin.builder.design;

import static com.google.common.base.Throwables.throwIfUnchecked;
import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNull;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.Maps;
import com.google.common.util.concurrent.UncheckedExecutionException;
import io.trinokylin.builder.source.TableInfo;
import io.trinokylin.builder.source.TrinoSources;
import io.trinokylin.builder.trino.QueryException;
import io.trinokylin.builder.trino.Result;
import io.trinokylin.builder.trino.Trino;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.Sql;
import io.trinokylin.store.model.Model;
import io.trinokylin.store.model.TableName;
import io.trinokylin.store.report.Report;
import io.trinokylin.store.task.Task;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Looks at source tables. What takes a scan is remembered for a few minutes, since a designer asks again after each
 * edit.
 */
public final class Profiler {
    /** A table or a view, with the number of rows that the metastore has recorded, if it has. */
    public record Listed(String schema, String name, boolean view, Optional<Long> rows) {}

    /** A column, with estimates from a sample. */
    public record Described(
            String name, String type, boolean partitionKey, long rows, long distinct, double nullShare) {}

    public record TableSize(long rows, long bytes) {}

    public static final Report<Listed> TABLES = Report.<Listed>of()
            .text("schema", Listed::schema)
            .text("name", Listed::name)
            .text("kind", table -> table.view() ? "view" : "table")
            .optionalNumber("rows", Listed::rows);

    public static final Report<Described> COLUMNS = Report.<Described>of()
            .text("name", Described::name)
            .text("type", Described::type)
            .flag("partition_key", Described::partitionKey)
            .number("rows", Described::rows)
            .number("distinct", Described::distinct)
            .fraction("null_share", Described::nullShare);

    private static final int MAX_COUNTED_TABLES = 200;

    private final Trino trino;
    private final LoadingCache<TableName, TableSize> sizes = remembering(1000, this::readSize);
    private final LoadingCache<Estimates.Basis, Estimates> estimates = remembering(4, this::readEstimates);

    public Profiler(Trino trino) {
        this.trino = trino;
    }

    private static <K, V> LoadingCache<K, V> remembering(int entries, Function<K, V> read) {
        return CacheBuilder.newBuilder()
                .maximumSize(entries)
                .expireAfterWrite(Duration.ofMinutes(5))
                .build(CacheLoader.from(read::apply));
    }

    private static <K, V> V get(LoadingCache<K, V> cache, K key) {
        try {
            return cache.getUnchecked(key);
        } catch (UncheckedExecutionException e) {
            throwIfUnchecked(requireNonNull(e.getCause()));
            throw e;
        }
    }

    /**
     * Lists the tables of one schema with their rows or, since that takes a statement for each, of all schemas without.
     */
    public List<Listed> tables(Optional<String> schema) {
        List<List<@Nullable Object>> found = trino.query(
                        Task.NOTHING,
                        "SELECT table_schema, table_name, table_type = 'VIEW' FROM information_schema.tables WHERE %s ORDER BY 1, 2"
                                .formatted(
                                        schema.map(name -> "table_schema = " + Sql.string(name.toLowerCase(ENGLISH)))
                                                .orElse(
                                                        "table_schema NOT IN ('information_schema', 'kylin_models', 'kylin_system')")))
                .rows();
        if (found.isEmpty() && schema.isPresent()) {
            throw new BadInputException(
                    "Catalog %s has no tables in a schema %s".formatted(trino.catalog(), schema.get()));
        }
        return found.stream()
                .map(row -> {
                    TableName name = new TableName(Result.text(row, 0), Result.text(row, 1));
                    boolean view = Objects.equals(row.get(2), true);
                    return new Listed(
                            name.schema(),
                            name.name(),
                            view,
                            schema.filter(_ -> !view && found.size() <= MAX_COUNTED_TABLES)
                                    .flatMap(_ -> recordedRows(name)));
                })
                .toList();
    }

    private Optional<Long> recordedRows(TableName table) {
        try {
            return Optional.ofNullable((Number) trino.query(Task.NOTHING, "SHOW STATS FOR " + table.sql())
                            .rows()
                            .getLast()
                            .get(4))
                    .map(rows -> Math.round(rows.doubleValue()));
        } catch (QueryException unreadable) {
            return Optional.empty();
        }
    }

    /** Returns the types of a table's or a view's columns, in order. */
    public Map<String, String> types(TableName table) {
        return new TrinoSources(trino)
                .check(Task.NOTHING, "SHOW COLUMNS FROM " + table.sql()).rows().stream()
                        .collect(toImmutableMap(row -> Result.text(row, 0), row -> Result.text(row, 1)));
    }

    public List<Described> describe(TableName table) {
        Map<String, String> types = types(table);
        TrinoSources sources = new TrinoSources(trino);
        Optional<TableInfo> info =
                sources.view(table).isPresent() ? Optional.empty() : Optional.of(sources.describe(table));
        long rows = Long.parseLong(trino.query(Task.NOTHING, "SELECT count(*) FROM " + table.sql())
                .texts()
                .getFirst());
        Sample sample =
                Sample.read(trino, table, rows, Maps.toMap(types.keySet(), Sql::identifier), UnaryOperator.identity());
        return types.keySet().stream()
                .map(name -> new Described(
                        name,
                        requireNonNull(types.get(name)),
                        info.filter(known -> known.isPartitionKey(name)).isPresent(),
                        rows,
                        Math.min(
                                rows,
                                Math.round(sample.distinct(List.of(name))) - (sample.nullShare(name) > 0 ? 1 : 0)),
                        sample.nullShare(name)))
                .toList();
    }

    public TableSize size(TableName table) {
        return get(sizes, table);
    }

    private TableSize readSize(TableName table) {
        return new TableSize(
                Long.parseLong(trino.query(Task.NOTHING, "SELECT count(*) FROM " + table.sql())
                        .texts()
                        .getFirst()),
                new TrinoSources(trino).bytes(table));
    }

    public Estimates estimates(Model model) {
        return get(estimates, Estimates.Basis.of(model));
    }

    private Estimates readEstimates(Estimates.Basis basis) {
        return basis.read(trino, size(basis.fact()).rows());
    }
}
