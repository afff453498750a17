package io.trinokylin.builder.job;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import io.trinokylin.builder.source.ListedFile;
import io.trinokylin.builder.source.Source;
import io.trinokylin.builder.source.TrinoSources;
import io.trinokylin.store.Sql;
import io.trinokylin.store.db.SavedCube;
import io.trinokylin.store.model.Column;
import io.trinokylin.store.model.Cuboid;
import io.trinokylin.store.model.Join;
import io.trinokylin.store.model.Model;
import io.trinokylin.store.model.StoredColumn;
import io.trinokylin.store.segment.Bounds;
import io.trinokylin.store.segment.Content;
import io.trinokylin.store.segment.DataFile;
import io.trinokylin.store.segment.Layout;
import io.trinokylin.store.segment.Segment;
import io.trinokylin.store.segment.SourceFile;
import io.trinokylin.store.segment.StoredTable;
import io.trinokylin.store.task.Output;
import io.trinokylin.store.task.Task;
import io.trinokylin.store.task.Written;
import io.trinokylin.store.time.TimeRange;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Reads files of the fact table once, into any number of cuboids. Trino joins each row to the position of its match in
 * each snapshot, and the writer fetches a lookup's dimensions by that position.
 */
record FactPass(Passes passes, SavedCube cube, Source source, Snapshots snapshots) {
    /**
     * What was read and written.
     *
     * @param cuboids in the order in which they were asked for
     * @param joinKeys by join id
     */
    record Read(
            List<SourceFile> files,
            List<StoredTable> cuboids,
            Map<String, StoredTable> joinKeys,
            Map<String, Bounds> bounds) {}

    /** Returns the table of a segment's distinct foreign keys, which tells whether a change to a lookup concerns it. */
    static Output.Target keysOf(Join join) {
        return new Output.Target(
                Snapshots.stored(join.foreignKey().stream().distinct().toList()), List.of());
    }

    /** Returns the layout of the fact columns that the cube uses. */
    Layout layout() {
        return source.fact()
                .info()
                .layout()
                .narrow(Lists.transform(
                        cube.model().columns(cube.cube(), cube.model().factAlias()), Column::name));
    }

    /**
     * Reads the files' rows in a range or, given none, their undated rows.
     *
     * @param layout has the columns that make up a file's checksum
     * @param cuboids if there are none, only the checksums are computed
     */
    Read read(String name, Optional<TimeRange> range, List<ListedFile> files, Layout layout, List<Cuboid> cuboids) {
        Model model = cube.model();
        List<Join> joins = cuboids.isEmpty() ? List.of() : model.joins();
        List<Output.Target> targets = Stream.concat(
                        cuboids.stream().map(cube::target), joins.stream().map(FactPass::keysOf))
                .toList();
        Set<StoredColumn> needed = targets.stream()
                .flatMap(target -> Stream.concat(
                        target.dimensions().stream(),
                        target.states().stream().flatMap(state -> state.arguments().stream())))
                .collect(toSet());
        List<Column> factColumns = source.fact().info().columns(model.factAlias(), "");
        List<Column> checksummed = factColumns.stream()
                .filter(column -> layout.columns().containsKey(column.name()))
                .sorted(comparing(Column::name))
                .toList();

        Map<StoredColumn, String> selected = new LinkedHashMap<>();
        selected.put(new StoredColumn(Task.PATH, "varchar"), Sql.identifier(Task.PATH));
        Stream.concat(
                        checksummed.stream().map(Column::formula),
                        cube.cube().formulas().stream()
                                .filter(formula -> needed.contains(formula.stored())
                                        && formula.asColumn()
                                                .map(Column::ofFact)
                                                .orElse(true)))
                .forEach(formula -> selected.put(formula.stored(), formula.sql()));
        boolean straddles = !files.stream().allMatch(file -> source.span(file).within(range));
        StringBuilder from = new StringBuilder("(SELECT %s, %s FROM %s WHERE %s)"
                .formatted(
                        Sql.identifier(Task.PATH),
                        Column.aliases(factColumns, Column::name),
                        model.fact().sql(),
                        straddles
                                ? model.time()
                                        .orElseThrow()
                                        .predicateSql(range, column -> Sql.identifier(column.name()))
                                : "true"));
        Map<String, Task.Input> inputs = new TreeMap<>();
        List<Output.Snapshot> fetched = new ArrayList<>();
        for (Join join : joins) {
            String input = "lookup_" + inputs.size();
            List<DataFile> snapshot = snapshots.current(join).snapshot().files();
            List<StoredColumn> columns = Snapshots.stored(snapshots.columns(join));
            inputs.put(input, new Task.Input(columns, List.of(), snapshot));
            fetched.add(new Output.Snapshot(
                    input,
                    join.matched().id(),
                    new Task.Input(columns.stream().filter(needed::contains).toList(), List.of(), snapshot)));
            selected.put(new StoredColumn(input, "integer"), input);
            from.append(" LEFT JOIN (SELECT %s AS %s, %s FROM %s) ON %s"
                    .formatted(
                            Sql.identifier(Task.ROW),
                            input,
                            Column.aliases(snapshots.columns(join), Column::id),
                            Task.table(input),
                            join.condition()));
        }

        Written written = passes.run(
                name,
                directory -> Task.describe(model.fact())
                        .pin(ListedFile.pin(files))
                        .reading(inputs)
                        .writing(new Output(
                                directory,
                                List.copyOf(selected.keySet()),
                                fetched,
                                Lists.transform(checksummed, Column::id),
                                false,
                                targets)),
                "SELECT " + String.join(", ", selected.values()) + " FROM " + from
                        + (files.isEmpty() ? " WHERE false" : ""),
                _ -> new TrinoSources(passes.trino()).checkUnchanged(model.fact(), layout, files));
        List<StoredTable> tables = Streams.zip(
                        targets.stream(),
                        written.tables().stream(),
                        (target, table) -> passes.settle("Merge the writers' files", target, table, 1))
                .toList();
        return new Read(
                files.stream()
                        .map(file -> new SourceFile(
                                file.version(),
                                file.partition(),
                                source.span(file),
                                written.contents().getOrDefault(file.path(), Content.EMPTY)))
                        .toList(),
                tables.subList(0, cuboids.size()),
                IntStream.range(0, joins.size())
                        .boxed()
                        .collect(toImmutableMap(
                                index -> joins.get(index).id(), index -> tables.get(cuboids.size() + index))),
                written.bounds());
    }

    /** Builds a whole segment. */
    Segment build(Optional<TimeRange> range, List<Cuboid> cuboids) {
        Read read = read("Build segment " + Segment.name(range), range, source.files(range), layout(), cuboids);
        return Segment.of(
                range,
                layout(),
                read.files(),
                cube.model().joins().stream().collect(toImmutableMap(Join::id, snapshots::current)),
                read.joinKeys(),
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
