package io.trinokylin.builder.job;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import io.trinokylin.builder.plan.Summaries;
import io.trinokylin.builder.source.ListedFile;
import io.trinokylin.builder.source.SourceState;
import io.trinokylin.builder.source.TimeSql;
import io.trinokylin.builder.source.TrinoSources;
import io.trinokylin.store.db.SavedCube;
import io.trinokylin.store.measure.StateKind;
import io.trinokylin.store.model.Bucketing;
import io.trinokylin.store.model.Column;
import io.trinokylin.store.model.Cuboid;
import io.trinokylin.store.model.Join;
import io.trinokylin.store.model.Model;
import io.trinokylin.store.model.ModelExpression;
import io.trinokylin.store.model.State;
import io.trinokylin.store.model.StoredColumn;
import io.trinokylin.store.segment.Bounds;
import io.trinokylin.store.segment.Content;
import io.trinokylin.store.segment.DataFile;
import io.trinokylin.store.segment.SchemaFingerprint;
import io.trinokylin.store.segment.Segment;
import io.trinokylin.store.segment.SourceFile;
import io.trinokylin.store.segment.StoredTable;
import io.trinokylin.store.task.Output;
import io.trinokylin.store.task.Task;
import io.trinokylin.store.task.Written;
import io.trinokylin.store.time.TimeRange;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads files of the fact table once, into any number of cuboids. */
record FactPass(Passes passes, SavedCube cube, SourceState source, Snapshots snapshots, CubeDictionaries dictionaries) {
    /**
     * What was read and written.
     *
     * @param cuboids in the order in which they were asked for
     * @param summaries by their ids
     */
    record Read(
            List<SourceFile> files,
            List<StoredTable> cuboids,
            Map<String, StoredTable> summaries,
            Map<String, Bounds> bounds) {}

    /** Returns the layout of the fact columns that the cube uses. */
    SchemaFingerprint fingerprint() {
        return source.fact()
                .info()
                .fingerprint()
                .narrow(Lists.transform(
                        cube.model().columns(cube.cube(), cube.model().factAlias()), Column::name));
    }

    /** Returns the files with the content of their rows in a segment's range, and aggregates nothing. */
    List<SourceFile> checksums(Segment segment, List<ListedFile> files) {
        return read(
                        "Compare rewritten files of segment " + segment.name(),
                        segment.range(),
                        files,
                        segment.fingerprint(),
                        List.of(),
                        Map.of())
                .files();
    }

    /**
     * Reads the files' rows in a range or, given none, their undated rows. A file that the model's filter lets Trino
     * skip has no such rows.
     *
     * @param fingerprint has the columns that make up a file's checksum
     */
    Read read(
            String name,
            Optional<TimeRange> range,
            List<ListedFile> files,
            SchemaFingerprint fingerprint,
            List<Cuboid> cuboids) {
        return read(name, range, files, fingerprint, cuboids, Summaries.of(cube));
    }

    private Read read(
            String name,
            Optional<TimeRange> range,
            List<ListedFile> files,
            SchemaFingerprint fingerprint,
            List<Cuboid> cuboids,
            Map<String, Output.Target> summaries) {
        Model model = cube.model();
        List<Output.Target> wanted = cuboids.stream().map(cube::target).toList();

        // Top-N lists are exact only if they are cut after all their rows are in, so such a cube first stages its roots
        // uncut.
        boolean staged = wanted.stream().anyMatch(Output.Target::cutsLists);
        List<Output.Target> first = staged
                ? wanted.stream()
                        .filter(target ->
                                wanted.stream().noneMatch(other -> !other.equals(target) && other.covers(target)))
                        .toList()
                : wanted;
        List<Output.Target> targets =
                Stream.concat(first.stream(), summaries.values().stream()).toList();
        List<Column> checksummed = factColumns().stream()
                .filter(column -> fingerprint.columns().containsKey(column.name()))
                .sorted(comparing(Column::name))
                .toList();
        FlatTable flat = flatten(range, files, targets);
        List<ModelExpression> times = withExtent();
        Iterables.concat(Lists.transform(checksummed, Column::expression), times)
                .forEach(flat::select);

        Written written = passes.run(
                name, directory -> flat.writing(directory, checksummed, times, staged, targets), flat.sql(), _ -> {
                    TrinoSources sources = new TrinoSources(passes.trino());
                    sources.checkUnchanged(model.fact(), fingerprint, files);
                    model.joins(join -> !join.snapshotted())
                            .forEach(join -> sources.checkUnchanged(
                                    join.table(),
                                    snapshots.current(join).fingerprint(),
                                    source.lookup(join).files()));
                });
        Function<Output.Target, StoredTable> table = target -> written.tables().get(targets.indexOf(target));
        Function<Output.Target, StoredTable> settled =
                target -> passes.settle("Merge the writers' files", target, table.apply(target));
        Map<Output.Target, StoredTable> tables = staged
                ? passes.derive(
                        "Rank a cuboid's top-N lists",
                        wanted,
                        target -> first.stream()
                                .filter(root -> root.covers(target))
                                .map(table)
                                .min(comparingLong(StoredTable::bytes))
                                .orElseThrow(),
                        "true")
                : Maps.toMap(wanted, settled::apply);
        return new Read(
                files.stream()
                        .map(file -> new SourceFile(
                                file.version(),
                                file.partition(),
                                source.span(file),
                                written.contents().getOrDefault(file.key(), Content.EMPTY)))
                        .toList(),
                wanted.stream()
                        .map(target -> requireNonNull(tables.get(target)))
                        .toList(),
                Maps.toMap(summaries.keySet(), id -> settled.apply(requireNonNull(summaries.get(id)))),
                written.bounds());
    }

    /** Returns the times whose extent each file records: those that are cut into buckets, or looked up in periods. */
    private List<ModelExpression> withExtent() {
        return Stream.concat(
                        Bucketing.of(cube.cube()).stream()
                                .map(bucketing -> bucketing.column().expression()),
                        cube.model().joins().stream()
                                .flatMap(join -> join.period().stream())
                                .map(Join.Period::value)
                                .filter(value -> value.type().matches("date|timestamp.*|integer|bigint")))
                .distinct()
                .toList();
    }

    private List<Column> factColumns() {
        return source.fact().info().columns(cube.model().factAlias(), "");
    }

    private FlatTable flatten(Optional<TimeRange> range, List<ListedFile> files, List<Output.Target> targets) {
        Model model = cube.model();
        Set<StoredColumn> needed =
                targets.stream().flatMap(Output.Target::columns).collect(toSet());
        boolean straddles = !files.stream().allMatch(file -> source.span(file).within(range));
        FlatTable flat = new FlatTable(
                model,
                source.fact().info(),
                files,
                straddles ? TimeSql.onSource(model.time().orElseThrow()).within(range) : "true");
        for (Join join : model.joins(Join::precomputed)) {
            List<DataFile> snapshot = snapshots.current(join).snapshot().files();
            if (isLeftToWriter(join)) {
                flat.lookUp(join, snapshots.columns(join), snapshot, needed);
            } else if (join.snapshotted()) {
                flat.joinSnapshot(join, snapshots.columns(join), snapshot, needed);
            } else {
                flat.joinTable(
                        join, snapshots.columns(join), source.lookup(join).files());
            }
        }
        model.filter().ifPresent(filter -> flat.filter(filter.sql()));
        Stream.concat(
                        cube.cube().expressions().stream(),
                        model.joins().stream().flatMap(join -> join.foreignKey().stream()))
                .filter(expression -> needed.contains(expression.stored()))
                .forEach(flat::select);
        Task reading = flat.reading();
        String rows = flat.from();
        cube.cube().states().stream()
                .flatMap(state -> state.encoded().stream())
                .filter(expression -> needed.contains(State.codeOf(expression)))
                .forEach(expression ->
                        flat.joinDictionary(expression, dictionaries.cover(passes, expression, reading, rows)));
        return flat;
    }

    /**
     * The writer finds a number in an array much faster than Trino joins, but then no SQL can use the lookup's columns.
     */
    private boolean isLeftToWriter(Join join) {
        Model model = cube.model();
        Stream<Column> inSql = Streams.concat(
                model.filter().stream().flatMap(filter -> filter.columns().stream()),
                model.joins().stream().filter(other -> !other.equals(join)).flatMap(Join::columns),
                Stream.concat(
                                cube.cube().expressions().stream()
                                        .filter(expression ->
                                                expression.asColumn().isEmpty()),
                                cube.cube().states().stream().flatMap(state -> state.encoded().stream()))
                        .flatMap(expression -> expression.columns().stream()));
        return join.derivable()
                && join.keys().size() == 1
                && StateKind.fitsInBitmap(join.primaryKey().getFirst().type())
                && inSql.noneMatch(column -> column.alias().equals(join.alias()));
    }

    /** Builds a whole segment. */
    Segment build(Optional<TimeRange> range, List<Cuboid> cuboids) {
        Read read = read("Build segment " + Segment.name(range), range, source.files(range), fingerprint(), cuboids);
        return Segment.of(
                range,
                fingerprint(),
                read.files(),
                cube.model().joins().stream().collect(toImmutableMap(Join::id, snapshots::current)),
                read.summaries(),
                read.bounds(),
                read.cuboids(),
                excluded(cuboids));
    }

    List<String> excluded(List<Cuboid> cuboids) {
        return Sets.difference(ImmutableSet.copyOf(cube.cube().cuboids()), Set.copyOf(cuboids)).stream()
                .map(Cuboid::id)
                .toList();
    }
}
