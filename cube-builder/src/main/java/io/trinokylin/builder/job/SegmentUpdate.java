package io.trinokylin.builder.job;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import io.trinokylin.builder.plan.Drift;
import io.trinokylin.builder.plan.Summaries;
import io.trinokylin.builder.plan.UpdatePlan;
import io.trinokylin.builder.plan.UpdatePlanner;
import io.trinokylin.builder.source.ListedFile;
import io.trinokylin.builder.source.TimeSql;
import io.trinokylin.store.Ids;
import io.trinokylin.store.db.SavedCube;
import io.trinokylin.store.model.Cuboid;
import io.trinokylin.store.model.Join;
import io.trinokylin.store.segment.Bounds;
import io.trinokylin.store.segment.LookupVersion;
import io.trinokylin.store.segment.SchemaFingerprint;
import io.trinokylin.store.segment.Segment;
import io.trinokylin.store.segment.SourceFile;
import io.trinokylin.store.segment.StoredTable;
import io.trinokylin.store.task.Output;
import io.trinokylin.store.time.TimeRange;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Carries out the {@link UpdatePlan} of one segment. */
final class SegmentUpdate {

    private final FactPass facts;
    private final SavedCube cube;
    private final Segment segment;
    private final List<Cuboid> cuboids;
    private final List<Output.Target> targets;
    private final Drift drift;

    SegmentUpdate(FactPass facts, Segment segment, List<Cuboid> cuboids) {
        this.facts = facts;
        this.cube = facts.cube();
        this.segment = segment;
        this.cuboids = cuboids;
        this.targets = cuboids.stream().map(cube::target).toList();
        this.drift = Drift.of(cube, segment, facts.source(), cuboids);
    }

    Segment run() {
        if (cuboids.isEmpty()) {
            return Segment.reserve(segment.range());
        }
        UpdatePlanner planner = new UpdatePlanner(
                cube,
                segment,
                facts.source(),
                cuboids,
                join -> facts.snapshots().affects(join, segment),
                files -> facts.checksums(segment, files));
        return switch (planner.plan()) {
            case UpdatePlan.Rebuild _ -> facts.build(segment.range(), cuboids);
            case UpdatePlan.AddCuboids add -> addCuboids(add.cuboids());
            case UpdatePlan.Patch patch ->
                append(
                        patch.kept(),
                        patch.cut().map(this::without).orElseGet(() -> existing(targets)),
                        patch.appended());
            case UpdatePlan.Refuse refuse -> throw new SegmentSkippedException(refuse.reason());
        };
    }

    private Segment addCuboids(List<Cuboid> added) {
        FactPass.Read read = facts.read(
                "Add cuboids to segment " + segment.name(),
                segment.range(),
                facts.source().files(segment.range()),
                facts.fingerprint(),
                added);
        Map<Output.Target, StoredTable> tables = existing(
                targets.stream().filter(target -> parent(target).isPresent()).toList());
        Streams.forEachPair(added.stream().map(cube::target), read.cuboids().stream(), tables::put);
        return finish(
                facts.fingerprint(),
                read.files(),
                read.summaries(),
                ImmutableMap.<String, Bounds>builder()
                        .putAll(segment.bounds())
                        .putAll(read.bounds())
                        .buildKeepingLast(),
                tables,
                false);
    }

    private Map<Output.Target, StoredTable> without(TimeRange range) {
        return facts.passes()
                .derive(
                        "Cut %s out of segment %s".formatted(range, segment.name()),
                        targets,
                        target -> parent(target).orElseThrow(),
                        "NOT "
                                + TimeSql.onCuboid(cube.model().time().orElseThrow())
                                        .within(Optional.of(range)));
    }

    private Segment append(List<SourceFile> files, Map<Output.Target, StoredTable> tables, List<ListedFile> unread) {
        if (unread.isEmpty()) {
            return finish(segment.fingerprint(), files, segment.summaries(), segment.bounds(), tables, false);
        }
        FactPass.Read read = facts.read(
                "Append %d files to segment %s".formatted(unread.size(), segment.name()),
                segment.range(),
                unread,
                segment.fingerprint(),
                cuboids);
        String step = "Merge the appended files of segment " + segment.name();
        Map<Output.Target, StoredTable> grown = new HashMap<>();
        Streams.forEachPair(
                targets.stream(),
                read.cuboids().stream(),
                (target, added) -> grown.put(
                        target,
                        facts.passes()
                                .compact(
                                        step,
                                        target,
                                        requireNonNull(tables.get(target)).plus(added))));
        Map<String, StoredTable> keys = new HashMap<>();
        Maps.filterKeys(Summaries.of(cube), segment.summaries()::containsKey)
                .forEach((id, target) -> keys.put(
                        id,
                        facts.passes()
                                .compact(
                                        step,
                                        target,
                                        requireNonNull(segment.summaries().get(id))
                                                .plus(requireNonNull(
                                                        read.summaries().get(id))))));
        return finish(
                segment.fingerprint(),
                Stream.concat(files.stream(), read.files().stream()).toList(),
                keys,
                Bounds.span(segment.bounds(), read.bounds()),
                grown,
                true);
    }

    /** Returns the targets' tables, and computes those that the segment lacks from their parents. */
    private Map<Output.Target, StoredTable> existing(List<Output.Target> wanted) {
        Map<Output.Target, StoredTable> tables = new HashMap<>();
        wanted.forEach(target -> Drift.find(segment, target).ifPresent(table -> tables.put(target, table)));
        tables.putAll(facts.passes()
                .derive(
                        "Derive cuboids of segment " + segment.name(),
                        wanted.stream()
                                .filter(target -> !tables.containsKey(target))
                                .toList(),
                        target -> parent(target).orElseThrow(),
                        "true"));
        return tables;
    }

    private Optional<StoredTable> parent(Output.Target target) {
        return UpdatePlanner.parent(segment, target);
    }

    private LookupVersion lookup(Join join, boolean appended) {
        LookupVersion built = segment.lookups().get(join.id());
        if (built == null || drift.lookups().contains(join)) {
            return facts.snapshots().current(join);
        }
        if (!appended || Drift.isCurrent(built, facts.source().lookup(join))) {
            return built;
        }
        // An as_built segment now has attributes from two versions of the lookup, so it equals neither.
        LookupVersion current = facts.snapshots().current(join);
        return new LookupVersion(
                Ids.digest(List.of(built.version(), current.version())),
                current.fingerprint(),
                current.snapshot(),
                current.bounds());
    }

    /** Keeps only what the model still has, since only that was checked against the source. */
    private Segment finish(
            SchemaFingerprint fingerprint,
            List<SourceFile> files,
            Map<String, StoredTable> keys,
            Map<String, Bounds> bounds,
            Map<Output.Target, StoredTable> tables,
            boolean appended) {
        Map<String, LookupVersion> lookups =
                cube.model().joins().stream().collect(toImmutableMap(Join::id, join -> lookup(join, appended)));
        Set<String> bounded = targets.stream()
                .flatMap(Output.Target::columns)
                .flatMap(column -> Stream.of(column.id(), Bounds.ofValues(column.id())))
                .collect(toSet());
        return Segment.of(
                segment.range(),
                fingerprint,
                files,
                lookups,
                ImmutableMap.copyOf(Maps.filterKeys(keys, Summaries.of(cube)::containsKey)),
                ImmutableMap.copyOf(Maps.filterKeys(bounds, bounded::contains)),
                targets.stream()
                        .map(target -> requireNonNull(tables.get(target)))
                        .toList(),
                facts.excluded(cuboids));
    }
}
