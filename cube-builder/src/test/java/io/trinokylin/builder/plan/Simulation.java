package io.trinokylin.builder.plan;

import static com.google.common.collect.ImmutableMap.toImmutableMap;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.trinokylin.builder.FakeCatalog;
import io.trinokylin.builder.settings.Settings;
import io.trinokylin.builder.source.ListedFile;
import io.trinokylin.builder.source.SourceState;
import io.trinokylin.store.db.SavedCube;
import io.trinokylin.store.job.JobRequest;
import io.trinokylin.store.model.Column;
import io.trinokylin.store.model.Cuboid;
import io.trinokylin.store.model.Join;
import io.trinokylin.store.segment.Checksum;
import io.trinokylin.store.segment.Content;
import io.trinokylin.store.segment.LookupVersion;
import io.trinokylin.store.segment.Segment;
import io.trinokylin.store.segment.SourceFile;
import io.trinokylin.store.segment.StoredTable;
import io.trinokylin.store.segment.TimeSpan;
import io.trinokylin.store.time.TimeRange;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A fact table and a cube as lists of rows, on which plans are carried out as a job would. */
final class Simulation {
    /** A row's day of January 2024, or 0 for none, and a value that no other row has. */
    record Row(int day, long value) {
        boolean in(Optional<TimeRange> range) {
            return span(List.of(this)).touches(range);
        }
    }

    final FakeCatalog catalog = new FakeCatalog()
            .table("f", "k bigint", "other bigint", "v bigint", "dt date", "*p varchar")
            .table("l", "id bigint", "name varchar");
    final Map<ListedFile, List<Row>> files = new LinkedHashMap<>();
    final Set<String> unreadable = new HashSet<>();
    final Map<String, String> damaged = new HashMap<>();
    final List<Segment> segments = new ArrayList<>();
    final Map<String, List<Row>> aggregated = new HashMap<>();
    final List<UpdatePlan> plans = new ArrayList<>();
    SavedCube cube;
    String lookupVersion = "first";
    boolean lookupAffects;
    private long next;

    Simulation(String cubeKeys) {
        model("", cubeKeys);
    }

    void model(String summaries, String cubeKeys) {
        cube = catalog.cube(
                "{model: m, fact: s.f, joins: [{table: s.l, condition: k = id, %s}], partition: {column: dt}, cubes: [{name: c, measures: {v: sum(v)}, %s}]}"
                        .formatted(summaries, cubeKeys));
    }

    static LocalDateTime day(int day) {
        return LocalDateTime.of(2024, 1, 1, 0, 0).plusDays(day - 1);
    }

    static TimeSpan span(List<Row> rows) {
        return new TimeSpan(
                rows.stream()
                        .filter(row -> row.day() > 0)
                        .map(row -> new TimeRange(day(row.day()), day(row.day() + 1)))
                        .reduce(TimeRange::span),
                rows.isEmpty() || rows.stream().anyMatch(row -> row.day() == 0));
    }

    void append(String partition, int... days) {
        write(
                partition,
                Arrays.stream(days).mapToObj(day -> new Row(day, ++next)).toList());
    }

    void write(String partition, List<Row> rows) {
        files.put(new ListedFile("file" + ++next, "version" + next, partition, 0), rows);
    }

    /** Removes a partition's files, and returns their rows. */
    List<Row> drop(String partition) {
        Map<ListedFile, List<Row>> dropped =
                Maps.filterKeys(files, file -> file.partition().equals(partition));
        List<Row> rows = dropped.values().stream().flatMap(List::stream).toList();
        dropped.clear();
        return rows;
    }

    SourceState source() {
        Map<ListedFile, List<Row>> listed = Maps.filterKeys(files, file -> !unreadable.contains(file.partition()));
        return new SourceState(
                new SourceState.Table(catalog.describe(cube.model().fact()), List.copyOf(listed.keySet())),
                listed.keySet().stream().collect(toImmutableMap(ListedFile::version, file -> span(files.get(file)))),
                cube.model().joins().stream()
                        .collect(toImmutableMap(
                                Join::id,
                                join -> new SourceState.Table(
                                        catalog.describe(join.table()), List.of(), lookupVersion))),
                unreadable,
                Maps.toMap(unreadable, _ -> "it is gone"));
    }

    JobPlanner planner(JobRequest request) {
        segments.sort(Segment.BY_TIME);
        return new JobPlanner(
                cube,
                List.copyOf(segments),
                damaged,
                request,
                new Settings(cube.cube().settings()).with(request.settings()));
    }

    /** Plans a request, carries it out, and returns its actions. */
    List<Action> run(JobRequest request) {
        List<Action> done = new ArrayList<>(planner(request).plan(this::source));
        done.forEach(this::execute);
        while (request.action() == JobRequest.Action.SYNC
                && !planner(request).housekeeping().isEmpty()) {
            planner(request).housekeeping().stream().peek(done::add).forEach(this::execute);
        }
        return done;
    }

    List<Action> sync() {
        return run(JobRequest.of(JobRequest.Action.SYNC));
    }

    private void execute(Action action) {
        switch (action) {
            case Action.Build build ->
                patch(
                        build.replaced().stream().toList(),
                        build.range(),
                        build.cuboids(),
                        List.of(),
                        List.of(),
                        source().files(build.range()));
            case Action.Update update -> update(update.segment(), update.cuboids());
            case Action.Merge merge ->
                patch(
                        merge.segments(),
                        merge.range(),
                        Merges.cuboids(cube, merge.segments().getFirst()),
                        Merges.files(merge.segments()),
                        merge.segments().stream()
                                .flatMap(segment -> aggregated.get(segment.id()).stream())
                                .toList(),
                        List.of());
            case Action.Replace replace -> {
                segments.removeAll(replace.removed());
                segments.addAll(replace.added());
                replace.added()
                        .forEach(segment -> aggregated.put(
                                segment.id(),
                                segment.reserved()
                                        ? List.of()
                                        : aggregated.get(
                                                replace.removed().getFirst().id())));
            }
            case Action.Skip _ -> {}
        }
    }

    private void update(Segment segment, List<Cuboid> cuboids) {
        UpdatePlan plan = new UpdatePlanner(
                        cube, segment, source(), cuboids, _ -> lookupAffects, listed -> read(segment.range(), listed))
                .plan();
        plans.add(plan);
        List<Row> old = aggregated.get(segment.id());
        switch (plan) {
            case UpdatePlan.Rebuild _ ->
                patch(
                        List.of(segment),
                        segment.range(),
                        cuboids,
                        List.of(),
                        List.of(),
                        source().files(segment.range()));
            case UpdatePlan.AddCuboids _ ->
                patch(
                        List.of(segment),
                        segment.range(),
                        cuboids,
                        read(segment.range(), source().files(segment.range())),
                        old,
                        List.of());
            case UpdatePlan.Patch patch ->
                patch(
                        List.of(segment),
                        segment.range(),
                        cuboids,
                        patch.kept(),
                        old.stream()
                                .filter(row -> patch.cut().isEmpty() || !row.in(patch.cut()))
                                .toList(),
                        patch.appended());
            case UpdatePlan.Refuse _ -> {}
        }
    }

    private void patch(
            List<Segment> replaced,
            Optional<TimeRange> range,
            List<Cuboid> cuboids,
            List<SourceFile> kept,
            List<Row> keptRows,
            List<ListedFile> appended) {
        Segment segment = Segment.of(
                range,
                source().fact().info().fingerprint(),
                Stream.concat(kept.stream(), read(range, appended).stream()).toList(),
                cube.model().joins().stream()
                        .collect(toImmutableMap(
                                Join::id,
                                join -> new LookupVersion(
                                        lookupVersion,
                                        catalog.describe(join.table()).fingerprint(),
                                        new StoredTable(
                                                Lists.transform(cube.model().columns(join.alias()), Column::id),
                                                List.of(),
                                                List.of()),
                                        Map.of()))),
                Map.of(),
                Map.of(),
                cuboids.stream()
                        .map(cube::target)
                        .map(target -> new StoredTable(target.dimensionIds(), target.stateIds(), List.of()))
                        .toList(),
                cube.cube().cuboids().stream()
                        .filter(cuboid -> !cuboids.contains(cuboid))
                        .map(Cuboid::id)
                        .toList());
        segments.removeAll(replaced);
        segments.add(segment);
        aggregated.put(
                segment.id(),
                Stream.concat(keptRows.stream(), appended.stream().flatMap(file -> rows(file, range)))
                        .toList());
    }

    Stream<Row> rows(ListedFile file, Optional<TimeRange> range) {
        return files.get(file).stream().filter(row -> row.in(range));
    }

    private List<SourceFile> read(Optional<TimeRange> range, List<ListedFile> listed) {
        return listed.stream()
                .map(file -> new SourceFile(
                        file.version(),
                        file.partition(),
                        span(files.get(file)),
                        rows(file, range)
                                .map(row -> new Content(
                                        1,
                                        Optional.of(new Checksum(row.value() * row.value() * row.value(), row.value())),
                                        Map.of()))
                                .reduce(Content.EMPTY, Content::plus)))
                .toList();
    }
}
