package io.trinokylin.builder.job;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import io.trinokylin.builder.plan.Drift;
import io.trinokylin.builder.source.ListedFile;
import io.trinokylin.store.Sql;
import io.trinokylin.store.db.SavedCube;
import io.trinokylin.store.model.Column;
import io.trinokylin.store.model.Cuboid;
import io.trinokylin.store.model.Join;
import io.trinokylin.store.segment.Bounds;
import io.trinokylin.store.segment.Content;
import io.trinokylin.store.segment.Layout;
import io.trinokylin.store.segment.LookupVersion;
import io.trinokylin.store.segment.Segment;
import io.trinokylin.store.segment.SourceFile;
import io.trinokylin.store.segment.Span;
import io.trinokylin.store.segment.StoredTable;
import io.trinokylin.store.task.Output;
import io.trinokylin.store.time.TimeAxis;
import io.trinokylin.store.time.TimeRange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Brings one segment in line with the source and the model. It reads the segment's whole range only if nothing less will do. */
final class SegmentUpdate {
    /** Appended rows are kept in files of their own until a cuboid has this many. */
    private static final int MOST_FILES = 4;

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
        List<Cuboid> unreachable = drift.missing().stream()
                .filter(cuboid -> parent(cube.target(cuboid)).isEmpty())
                .toList();
        if (drift.layout()
                || unreachable.size() == cuboids.size()
                || (drift.filesChanged() && !unreachable.isEmpty())
                || drift.lookups().stream().anyMatch(join -> facts.snapshots().affects(join, segment))) {
            return facts.build(segment.range(), cuboids);
        }
        if (!unreachable.isEmpty()) {
            FactPass.Read read = facts.read(
                    "Add cuboids to segment " + segment.name(),
                    segment.range(),
                    facts.source().files(segment.range()),
                    facts.layout(),
                    unreachable);
            Map<Output.Target, StoredTable> tables = existing(targets.stream()
                    .filter(target -> parent(target).isPresent())
                    .toList());
            IntStream.range(0, unreachable.size())
                    .forEach(index -> tables.put(
                            cube.target(unreachable.get(index)), read.cuboids().get(index)));
            return finish(
                    facts.layout(),
                    read.files(),
                    read.joinKeys(),
                    ImmutableMap.<String, Bounds>builder()
                            .putAll(segment.bounds())
                            .putAll(read.bounds())
                            .buildKeepingLast(),
                    tables);
        }
        return followFiles();
    }

    private Segment followFiles() {
        List<SourceFile> files = new ArrayList<>(segment.files());
        files.removeAll(Set.copyOf(drift.gone()));
        // A partition that lost rows may only have been compacted, which its new files' checksums tell.
        Map<String, Content> lost =
                contents(drift.gone().stream().filter(file -> file.content().rows() > 0));
        List<ListedFile> rewritten = drift.added().stream()
                .filter(file -> lost.containsKey(file.partition()))
                .toList();
        List<SourceFile> checked = rewritten.isEmpty()
                ? List.of()
                : facts.read(
                                "Compare rewritten files of segment " + segment.name(),
                                segment.range(),
                                rewritten,
                                segment.layout(),
                                List.of())
                        .files();
        Set<String> changed = Maps.filterEntries(
                        lost,
                        entry -> !entry.getValue()
                                .equals(contents(checked.stream()).get(entry.getKey())))
                .keySet();
        files.addAll(checked);
        List<ListedFile> unread = drift.added().stream()
                .filter(file -> !lost.containsKey(file.partition()))
                .toList();
        if (changed.isEmpty()) {
            return append(files, existing(targets), unread);
        }
        return replaceableRange(changed)
                .map(range -> {
                    TimeAxis axis = cube.model().time().orElseThrow();
                    Map<Output.Target, StoredTable> rest = facts.passes()
                            .derive(
                                    "Cut %s out of segment %s".formatted(range, segment.name()),
                                    targets,
                                    target -> parent(target).orElseThrow(),
                                    "NOT "
                                            + axis.predicateSql(
                                                    Optional.of(range), column -> Sql.identifier(column.id())));
                    files.removeIf(file -> file.span().touches(Optional.of(range)));
                    return append(
                            files,
                            rest,
                            Stream.concat(unread.stream(), facts.source().files(Optional.of(range)).stream())
                                    .distinct()
                                    .toList());
                })
                .orElseGet(() -> facts.build(segment.range(), cuboids));
    }

    /** Returns the range of the changed partitions, if the cuboids can tell its rows from the others and no file straddles it. */
    private Optional<TimeRange> replaceableRange(Set<String> partitions) {
        List<String> time = cube.model().time().stream()
                .flatMap(axis -> axis.columns().stream())
                .map(Column::id)
                .toList();
        boolean separable = targets.stream()
                .allMatch(target -> targets.stream()
                        .anyMatch(other ->
                                other.dimensionIds().containsAll(time) && other.covers(target) && !target.cutsLists()));
        List<Span> spans = Stream.concat(
                        segment.files().stream().map(SourceFile::span),
                        drift.added().stream().map(facts.source()::span))
                .toList();
        return drift.gone().stream()
                .filter(file -> partitions.contains(file.partition()))
                .map(file -> file.span().dated().orElse(TimeRange.ALL))
                .reduce(TimeRange::span)
                .filter(range -> separable
                        && segment.range()
                                .filter(whole -> whole.encloses(range) && !whole.equals(range))
                                .isPresent())
                .filter(range -> spans.stream()
                        .allMatch(span -> !span.touches(Optional.of(range)) || span.within(Optional.of(range))));
    }

    private static Map<String, Content> contents(Stream<SourceFile> files) {
        return files.collect(toImmutableMap(SourceFile::partition, SourceFile::content, Content::plus));
    }

    private Segment append(List<SourceFile> files, Map<Output.Target, StoredTable> tables, List<ListedFile> unread) {
        if (unread.isEmpty()) {
            return finish(segment.layout(), files, segment.joinKeys(), segment.bounds(), tables);
        }
        FactPass.Read read = facts.read(
                "Append %d files to segment %s".formatted(unread.size(), segment.name()),
                segment.range(),
                unread,
                segment.layout(),
                cuboids);
        String step = "Merge the appended files of segment " + segment.name();
        Map<Output.Target, StoredTable> grown = new HashMap<>();
        Streams.forEachPair(
                targets.stream(),
                read.cuboids().stream(),
                (target, added) -> grown.put(
                        target,
                        facts.passes()
                                .settle(
                                        step,
                                        target,
                                        requireNonNull(tables.get(target)).plus(added),
                                        MOST_FILES)));
        Map<String, StoredTable> keys = FactPass.tracked(cube.model()).stream()
                .collect(toImmutableMap(
                        Join::id,
                        join -> facts.passes()
                                .settle(
                                        step,
                                        FactPass.keysOf(join),
                                        requireNonNull(segment.joinKeys().get(join.id()))
                                                .plus(requireNonNull(
                                                        read.joinKeys().get(join.id()))),
                                        MOST_FILES)));
        return finish(
                segment.layout(),
                Stream.concat(files.stream(), read.files().stream()).toList(),
                keys,
                Bounds.span(segment.bounds(), read.bounds()),
                grown);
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
        return segment.smallest(target.dimensionIds(), target.stateIds())
                .filter(table ->
                        !target.cutsLists() || Drift.find(segment, target).isPresent());
    }

    /** Keeps only what the model still has, since only that was checked against the source. */
    private Segment finish(
            Layout layout,
            List<SourceFile> files,
            Map<String, StoredTable> keys,
            Map<String, Bounds> bounds,
            Map<Output.Target, StoredTable> tables) {
        Map<String, LookupVersion> lookups = cube.model().joins().stream()
                .collect(toImmutableMap(
                        Join::id,
                        join -> drift.lookups().contains(join) || (join.frozen() && drift.filesChanged())
                                ? facts.snapshots().current(join)
                                : requireNonNull(segment.lookups().get(join.id()))));
        Set<String> dimensions = targets.stream()
                .flatMap(target -> target.dimensionIds().stream())
                .collect(toSet());
        return Segment.of(
                segment.range(),
                layout,
                files,
                lookups,
                ImmutableMap.copyOf(Maps.filterKeys(keys, lookups::containsKey)),
                ImmutableMap.copyOf(Maps.filterKeys(bounds, dimensions::contains)),
                targets.stream()
                        .map(target -> requireNonNull(tables.get(target)))
                        .toList(),
                facts.excluded(cuboids));
    }
}
