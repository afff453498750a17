package io.trinokylin.builder.source;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import io.trinokylin.builder.FailedException;
import io.trinokylin.builder.trino.QueryException;
import io.trinokylin.builder.trino.Result;
import io.trinokylin.builder.trino.Trino;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.Sql;
import io.trinokylin.store.model.Column;
import io.trinokylin.store.model.ExpressionTree;
import io.trinokylin.store.model.Join;
import io.trinokylin.store.model.RowFilter;
import io.trinokylin.store.model.StoredColumn;
import io.trinokylin.store.model.TableName;
import io.trinokylin.store.model.TimeAxis;
import io.trinokylin.store.segment.SchemaFingerprint;
import io.trinokylin.store.segment.TimeSpan;
import io.trinokylin.store.task.Captured;
import io.trinokylin.store.task.CapturedView;
import io.trinokylin.store.task.Task;
import io.trinokylin.store.time.TimeRange;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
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
        return new TableInfo(
                table,
                types,
                new SchemaFingerprint(Result.text(rows.getFirst(), 3), signatures),
                Splitter.on(',').splitToList(Result.text(rows.getFirst(), 4)));
    }

    @Override
    public CapturedView captureView(TableName view, Optional<String> column) {
        String plan = new TrinoSources(trino.surveying())
                .check(Task.NOTHING, "EXPLAIN " + CapturedView.query(view, column))
                .texts()
                .getFirst();
        return CapturedView.IN_PLAN.findIn(plan).stream()
                .findFirst()
                .orElseThrow(() -> new BadInputException("it reads no table of this catalog"));
    }

    @Override
    public long rows(TableName table) {
        return Long.parseLong(check(Task.describe(table), "SELECT count(*) FROM " + table.sql())
                .texts()
                .getFirst());
    }

    @Override
    public boolean isUnique(Join join) {
        return DuplicateKeys.find(trino, Task.NOTHING, join).isEmpty();
    }

    @Override
    public ExpressionTree capture(String sql, List<Column> columns) {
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
    public List<String> sample(TableName table, String sql, boolean ofPartitions) {
        return check(
                        Task.describe(table),
                        "SELECT DISTINCT CAST(v AS varchar) FROM (SELECT %1$s AS v FROM %2$s WHERE %1$s IS NOT NULL LIMIT 100000) LIMIT 50"
                                .formatted(sql, ofPartitions ? Task.table(Task.PARTITIONS) : table.sql()))
                .texts();
    }

    /**
     * Fails if a row filter or a column mask hides something of the columns from the builder's own user. A cube would
     * hide it from everybody.
     */
    public void checkUnrestricted(TableName table, List<Column> columns) {
        Task task = Task.restrictions(
                table,
                columns.stream()
                        .map(column -> new StoredColumn(column.name(), column.type()))
                        .toList());
        if (!trino.query(task, "SELECT * FROM " + Task.table(Task.RESTRICTIONS))
                .rows()
                .isEmpty()) {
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
            if (e.isUnusableTable()) {
                throw new UnusableTableException(String.valueOf(e.getMessage()));
            }
            throw e.isUserError() ? new BadInputException(String.valueOf(e.getMessage())) : e;
        }
    }

    /** Returns the total size of a table's files. */
    public long bytes(TableName table) {
        return Long.parseLong(check(
                        Task.describe(table),
                        "SELECT coalesce(sum(CAST(\"$bytes\" AS bigint)), 0) FROM " + Task.table(Task.FILES))
                .texts()
                .getFirst());
    }

    public List<ListedFile> list(TableName table) {
        return list(Task.describe(table));
    }

    List<ListedFile> list(TableName table, Collection<String> partitions) {
        return partitions.isEmpty()
                ? List.of()
                : list(Task.describe(table).pin(new Task.Pin(table, Set.of(), Set.copyOf(partitions))));
    }

    private List<ListedFile> list(Task task) {
        return trino
                .query(
                        task,
                        "SELECT \"$file\", \"$version\", \"$partition\", \"$modified\" FROM " + Task.table(Task.FILES))
                .rows()
                .stream()
                .map(row -> new ListedFile(
                        Result.text(row, 0),
                        Result.text(row, 1),
                        Result.text(row, 2),
                        Long.parseLong(Result.text(row, 3))))
                .toList();
    }

    /** Returns a table's partitions, without listing them, each with the time in which it may have rows. */
    Map<String, TimeSpan> partitions(TableInfo table, Optional<TimeAxis> axis) {
        Task task = Task.describe(table.name());
        if (axis.isPresent() && table.isPartitionedBy(axis.get())) {
            return spans(task, Task.table(Task.PARTITIONS), List.of("$partition"), axis.get(), true);
        }
        return Maps.toMap(
                trino.query(task, "SELECT \"$partition\" FROM " + Task.table(Task.PARTITIONS))
                        .texts(),
                _ -> new TimeSpan(Optional.of(TimeRange.ALL), true));
    }

    /** Fails unless the files, and the way in which they are read, are still what they were. */
    public void checkUnchanged(TableName table, SchemaFingerprint fingerprint, List<ListedFile> files) {
        if (!Set.copyOf(list(Task.describe(table).pin(ListedFile.pin(table, files))))
                        .containsAll(files)
                || !fingerprint.holdsIn(describe(table).fingerprint())) {
            throw new SourceChangedException(table);
        }
    }

    /**
     * Returns, by version, where on the axis each file has rows. A partition's value tells without reading its files.
     */
    public Map<String, TimeSpan> spans(TableInfo table, TimeAxis axis, List<ListedFile> files) {
        Task task = Task.describe(table.name()).pin(ListedFile.pin(table.name(), files));
        Map<String, TimeSpan> byKey = table.isPartitionedBy(axis)
                ? spans(task, Task.table(Task.FILES), List.of("$file"), axis, true)
                : spans(task, table.name().sql(), table.fileColumns(), axis, false);
        checkUnchanged(table.name(), table.fingerprint(), files);
        // A file without rows must be in some segment too, or it would look new for ever.
        return files.stream()
                .collect(toImmutableMap(ListedFile::version, file -> byKey.getOrDefault(file.key(), TimeSpan.UNDATED)));
    }

    /**
     * Returns the span of each group of a relation's rows, by the values of its key columns. A partition whose value is
     * no time is undated, wherever that sorts.
     */
    private Map<String, TimeSpan> spans(
            Task task, String relation, List<String> key, TimeAxis axis, boolean ofPartitions) {
        Map<String, Boolean> isTime = new HashMap<>();
        TimeSql time = TimeSql.onSource(axis);
        String dated = time.within(Optional.of(TimeRange.ALL));
        UnaryOperator<String> extreme = function -> time.text("%s(if(%s, %s))".formatted(function, dated, time.key()));
        Map<String, TimeSpan> spans = new HashMap<>();
        Map<String, TimeRange> times = new HashMap<>();
        String sql = "SELECT %1$s, %2$s, bool_or(NOT %3$s), %4$s FROM %5$s GROUP BY %4$s"
                .formatted(
                        extreme.apply("min"),
                        extreme.apply("max"),
                        dated,
                        key.stream().map(Sql::identifier).collect(joining(", ")),
                        relation);
        for (List<@Nullable Object> row : trino.query(task, sql).rows()) {
            Optional<TimeRange> range = Optional.ofNullable(row.getFirst())
                    .filter(_ -> !ofPartitions || isTime.computeIfAbsent(Result.text(row, 0), axis::isTime))
                    .map(_ -> times.computeIfAbsent(Result.text(row, 0), axis::timeOf)
                            .span(times.computeIfAbsent(Result.text(row, 1), axis::timeOf)));
            spans.put(
                    Joiner.on(Task.FILE_KEY_SEPARATOR).join(row.subList(3, row.size())),
                    new TimeSpan(range, range.isEmpty() || Objects.equals(row.get(2), true)));
        }
        return spans;
    }
}
