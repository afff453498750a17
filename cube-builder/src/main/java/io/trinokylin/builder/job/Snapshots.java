package io.trinokylin.builder.job;

import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.trinokylin.builder.FailedException;
import io.trinokylin.builder.plan.Drift;
import io.trinokylin.builder.plan.Summaries;
import io.trinokylin.builder.source.DuplicateKeys;
import io.trinokylin.builder.source.ListedFile;
import io.trinokylin.builder.source.SourceState;
import io.trinokylin.builder.source.TrinoSources;
import io.trinokylin.store.Sql;
import io.trinokylin.store.db.SavedCube;
import io.trinokylin.store.model.Column;
import io.trinokylin.store.model.Join;
import io.trinokylin.store.model.State;
import io.trinokylin.store.model.StoredColumn;
import io.trinokylin.store.segment.Bounds;
import io.trinokylin.store.segment.LookupVersion;
import io.trinokylin.store.segment.SchemaFingerprint;
import io.trinokylin.store.segment.Segment;
import io.trinokylin.store.segment.StoredTable;
import io.trinokylin.store.task.Output;
import io.trinokylin.store.task.Task;
import io.trinokylin.store.task.Written;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The snapshots of a cube's lookups as one survey found them. Each is taken once, or reused from a segment. */
final class Snapshots {

    private final Passes passes;
    private final SavedCube cube;
    private final SourceState source;
    private final List<Segment> segments;
    private final int maxRows;
    private final Map<Join, LookupVersion> taken = new HashMap<>();
    private final Map<StoredTable, Boolean> differing = new ConcurrentHashMap<>();

    Snapshots(Passes passes, SavedCube cube, SourceState source, List<Segment> segments, int maxRows) {
        this.passes = passes;
        this.cube = cube;
        this.source = source;
        this.segments = segments;
        this.maxRows = maxRows;
    }

    List<Column> columns(Join join) {
        return cube.model().columns(cube.cube(), join.alias());
    }

    static List<StoredColumn> stored(List<Column> columns) {
        return columns.stream().map(column -> column.expression().stored()).toList();
    }

    synchronized LookupVersion current(Join join) {
        return taken.computeIfAbsent(
                join,
                _ -> segments.stream()
                        .flatMap(segment -> Stream.ofNullable(segment.lookups().get(join.id())))
                        .filter(built ->
                                Drift.isCurrent(built, source.lookup(join)) && Drift.hasColumns(cube, join, built))
                        .findFirst()
                        .orElseGet(() -> take(join)));
    }

    private LookupVersion take(Join join) {
        SourceState.Table table = source.lookup(join);
        List<Column> columns = columns(join);
        SchemaFingerprint fingerprint = table.info().fingerprint().narrow(Lists.transform(columns, Column::name));
        if (!join.snapshotted()) {
            if (join.strategy() == Join.Strategy.DIRECT) {
                refuse(DuplicateKeys.find(
                        passes.trino(), Task.NOTHING.pin(ListedFile.pin(join.table(), table.files())), join));
            }
            return new LookupVersion(
                    table.version(), fingerprint, new StoredTable(List.of(), List.of(), List.of()), Map.of());
        }
        Output.Target target = new Output.Target(stored(columns), List.of(State.ROWS.stored()));
        Written written = passes.run(
                "Snapshot " + join.table(),
                directory -> Task.describe(join.table())
                        .pin(ListedFile.pin(join.table(), table.files()))
                        .writing(Output.ofRows(directory, target)),
                "SELECT * FROM " + join.select(columns),
                result -> {
                    new TrinoSources(passes.trino()).checkUnchanged(join.table(), fingerprint, table.files());
                    check(
                            join,
                            target.in(result.tables().getFirst()),
                            result.tables().getFirst().rows());
                });
        Set<String> ranges =
                columns.stream().map(column -> Bounds.ofValues(column.id())).collect(toSet());
        return new LookupVersion(
                table.version(),
                fingerprint,
                written.tables().getFirst(),
                ImmutableMap.copyOf(Maps.filterKeys(written.bounds(), ranges::contains)));
    }

    private void check(Join join, Task.Input snapshot, long rows) {
        if (rows > maxRows) {
            throw new FailedException(String.format(
                    ENGLISH,
                    "Lookup %s has %,d rows, and a snapshot holds at most %,d, because every node keeps it in memory. "
                            + "Give its join the line 'snapshot: false', or raise the setting max_lookup_rows",
                    join.table(),
                    rows,
                    maxRows));
        }
        refuse(DuplicateKeys.find(
                passes.trino(),
                Task.NOTHING.reading(Map.of("snapshot", snapshot)),
                join,
                "(SELECT %s AS n, %s FROM %s)"
                        .formatted(
                                Sql.identifier(State.ROWS.id()),
                                Column.aliases(columns(join), Column::id),
                                Task.table("snapshot"))));
    }

    private static void refuse(Optional<String> problem) {
        if (problem.isPresent()) {
            throw new FailedException(problem.get());
        }
    }

    /**
     * Returns whether the rows that a segment refers to differ between its snapshot and the current one, in a column
     * that its cuboids hold.
     */
    boolean affects(Join join, Segment segment) {
        LookupVersion old = segment.lookups().get(join.id());
        if (old == null || !join.precomputed() || join.frozen() || Drift.isCurrent(old, source.lookup(join))) {
            return false;
        }
        if (!join.snapshotted()) {
            return true;
        }
        Set<Column> inCuboids = cube.model().precomputedColumns(cube.cube()).collect(toSet());
        // The segment does not know the keys of the rows that the filter dropped, and a change may let those in.
        boolean filtered = cube.model().filter().stream()
                .flatMap(filter -> filter.columns().stream())
                .anyMatch(column -> !column.ofFact());
        List<Column> compared = columns(join).stream()
                .filter(column -> inCuboids.contains(column)
                        && old.snapshot().dimensions().contains(column.id()))
                .toList();
        // EXCEPT ignores the order of a map's entries, which map_keys shows.
        if (compared.stream().anyMatch(column -> column.type().contains("map("))) {
            return true;
        }
        Task task = Task.NOTHING.reading(Map.of(
                "old",
                new Task.Input(stored(compared), List.of(), old.snapshot().files()),
                "new",
                new Task.Input(
                        stored(compared), List.of(), current(join).snapshot().files()),
                "keys",
                Summaries.keysOf(join).in(requireNonNull(segment.summaries().get(join.id())))));
        // EXCEPT takes the two zeros of floating point as one, so their signs are compared too.
        String columns = compared.stream()
                .map(column -> Sql.identifier(column.id()) + " AS " + column.sql()
                        + (column.type().matches("real|double") ? ", 1 / " + Sql.identifier(column.id()) : ""))
                .collect(joining(", "));
        String changed =
                "((SELECT %1$s FROM %2$s EXCEPT SELECT %1$s FROM %3$s) UNION ALL (SELECT %1$s FROM %3$s EXCEPT SELECT %1$s FROM %2$s))"
                        .formatted(columns, Task.table("old"), Task.table("new"));
        String condition = join.keys().stream()
                .map(key -> "k.%s = (%s)"
                        .formatted(
                                Sql.identifier(key.foreign().id()),
                                key.primary().sql()))
                .collect(joining(" AND "));
        return differing.computeIfAbsent(old.snapshot(), _ -> exists(task, changed))
                && (filtered || exists(task, "%s k JOIN %s c ON %s".formatted(Task.table("keys"), changed, condition)));
    }

    private boolean exists(Task task, String relation) {
        return !passes.trino()
                .query(task, "SELECT 1 FROM " + relation + " LIMIT 1")
                .rows()
                .isEmpty();
    }
}
