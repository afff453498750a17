package io.trinokylin.builder.source;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static java.util.stream.Collectors.joining;

import io.trinokylin.builder.FailedException;
import io.trinokylin.builder.trino.QueryException;
import io.trinokylin.builder.trino.Result;
import io.trinokylin.builder.trino.Trino;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.Sql;
import io.trinokylin.store.model.Column;
import io.trinokylin.store.model.Form;
import io.trinokylin.store.model.RowFilter;
import io.trinokylin.store.model.StoredColumn;
import io.trinokylin.store.model.TableName;
import io.trinokylin.store.segment.Layout;
import io.trinokylin.store.segment.Span;
import io.trinokylin.store.task.Captured;
import io.trinokylin.store.task.Task;
import io.trinokylin.store.time.TimeAxis;
import io.trinokylin.store.time.TimeRange;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Asks the connector about source tables. */
public record TrinoSources(Trino trino) implements SourceCatalog {
    @Override
    public String name() {
        return trino.catalog();
    }

    @Override
    public Optional<View> view(TableName name) {
        List<List<@Nullable Object>> rows = check(Task.describe(name), "SELECT * FROM " + Task.table(Task.VIEW))
                .rows();
        return rows.stream()
                .findFirst()
                .map(row -> new View(
                        Result.text(row, 1),
                        Optional.ofNullable((String) row.get(2)),
                        Optional.ofNullable((String) row.get(3)),
                        rows.stream().map(column -> Result.text(column, 0)).toList()));
    }

    @Override
    public TableInfo describe(TableName table) {
        Map<String, String> types = new LinkedHashMap<>();
        Map<String, String> signatures = new HashMap<>();
        List<List<@Nullable Object>> rows = check(Task.describe(table), "SELECT * FROM " + Task.table(Task.LAYOUT))
                .rows();
        for (List<@Nullable Object> row : rows) {
            types.put(Result.text(row, 0), Result.text(row, 1));
            signatures.put(Result.text(row, 0), Result.text(row, 2));
        }
        return new TableInfo(table, types, new Layout(Result.text(rows.getFirst(), 3), signatures));
    }

    @Override
    public Form capture(String sql, List<Column> columns) {
        return capture("count(" + sql + ")", "true", columns).arguments().getFirst();
    }

    @Override
    public List<RowFilter.Restriction> captureFilter(String sql, List<Column> columns) {
        return capture("count(*)", sql, columns).restrictions();
    }

    private Captured capture(String aggregate, String where, List<Column> columns) {
        Task task = Task.capture(columns.stream()
                .map(column -> new StoredColumn(column.qualifiedName(), column.type()))
                .toList());
        return Captured.IN_PLAN
                .findIn(check(
                                task,
                                "EXPLAIN SELECT %s FROM %s WHERE %s"
                                        .formatted(aggregate, Task.table(Task.CAPTURE), where))
                        .texts()
                        .getFirst())
                .stream()
                .findFirst()
                .orElseThrow(() ->
                        new BadInputException("Trino simplifies this expression away, so no query could match it"));
    }

    @Override
    public List<String> sample(TableName table, String column) {
        return check(
                        Task.NOTHING,
                        "SELECT DISTINCT CAST(v AS varchar) FROM (SELECT %1$s AS v FROM %2$s WHERE %1$s IS NOT NULL LIMIT 100000) LIMIT 50"
                                .formatted(Sql.identifier(column), table.sql()))
                .texts();
    }

    /** Fails if a row filter or a column mask hides something of the columns from the builder's own user. A cube would hide it from everybody. */
    public void checkUnrestricted(TableName table, Collection<String> columns) {
        String list = columns.isEmpty()
                ? Sql.identifier(Task.PATH)
                : columns.stream().map(Sql::identifier).collect(joining(", "));
        String plan = trino.withoutPushdown()
                .query(Task.describe(table), "EXPLAIN SELECT " + list + " FROM " + table.sql())
                .texts()
                .getFirst();
        // Anything but a bare scan of each column is the work of access control.
        if (!plan.contains("TableScan[")
                || Pattern.compile("(?m)^[ │├└─]*(Scan)?(Filter|Project|\\w*Join)")
                        .matcher(plan)
                        .find()
                || Pattern.compile("(?m) := .*:(REGULAR|PARTITION_KEY|SYNTHESIZED)$")
                                .matcher(plan)
                                .results()
                                .count()
                        < columns.size()) {
            throw new FailedException(
                    "A row filter or a column mask on %s applies to the builder's user, and would apply to everybody who queries the cube. Build as a user who sees all of it"
                            .formatted(table));
        }
    }

    /** Runs a statement, and takes what is the statement's fault as bad input. */
    public Result check(Task task, String sql) {
        try {
            return trino.query(task, sql);
        } catch (QueryException e) {
            throw e.isUserError() ? new BadInputException(String.valueOf(e.getMessage())) : e;
        }
    }

    public List<ListedFile> list(TableName table) {
        return list(Task.describe(table));
    }

    private List<ListedFile> list(Task task) {
        return trino
                .query(task, "SELECT \"$path\", \"$version\", \"$partition\" FROM " + Task.table(Task.FILES))
                .rows()
                .stream()
                .map(row -> new ListedFile(Result.text(row, 0), Result.text(row, 1), Result.text(row, 2)))
                .toList();
    }

    /** Fails unless the files, and the way in which they are read, are still what they were. */
    public void checkUnchanged(TableName table, Layout layout, List<ListedFile> files) {
        if (!Set.copyOf(list(Task.describe(table).pin(ListedFile.pin(table, files))))
                        .containsAll(files)
                || !layout.holdsIn(describe(table).layout())) {
            throw new SourceChangedException(table);
        }
    }

    /** Returns, by version, where on the axis each file has rows. A partition's value tells without reading its files. */
    public Map<String, Span> spans(TableInfo table, TimeAxis axis, List<ListedFile> files) {
        Function<Column, String> reference = column -> Sql.identifier(column.name());
        String dated = axis.predicateSql(Optional.of(TimeRange.ALL), reference);
        UnaryOperator<String> extreme =
                function -> axis.keyTextSql("%s(if(%s, %s))".formatted(function, dated, axis.keySql(reference)));
        boolean byPartition = axis.columns().stream().allMatch(column -> table.isPartitionKey(column.name()));
        Map<String, Span> byPath = new HashMap<>();
        Map<String, TimeRange> times = new HashMap<>();
        String sql = "SELECT \"$path\", %s, %s, bool_or(NOT %s) FROM %s GROUP BY 1"
                .formatted(
                        extreme.apply("min"),
                        extreme.apply("max"),
                        dated,
                        byPartition ? Task.table(Task.FILES) : table.name().sql());
        for (List<@Nullable Object> row : trino.query(
                        Task.describe(table.name()).pin(ListedFile.pin(table.name(), files)), sql)
                .rows()) {
            Optional<TimeRange> range = Optional.ofNullable(row.get(1))
                    .map(_ -> times.computeIfAbsent(Result.text(row, 1), axis::timeOf)
                            .span(times.computeIfAbsent(Result.text(row, 2), axis::timeOf)));
            byPath.put(Result.text(row, 0), new Span(range, Objects.equals(row.get(3), true)));
        }
        checkUnchanged(table.name(), table.layout(), files);
        // A file without rows must be in some segment too, or it would look new for ever.
        return files.stream()
                .collect(toImmutableMap(ListedFile::version, file -> byPath.getOrDefault(file.path(), Span.UNDATED)));
    }
}
