package io.trinokylin.builder.plan;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.trinokylin.builder.source.ListedFile;
import io.trinokylin.builder.source.SourceState;
import io.trinokylin.store.db.SavedCube;
import io.trinokylin.store.model.Column;
import io.trinokylin.store.model.Cuboid;
import io.trinokylin.store.model.Join;
import io.trinokylin.store.segment.Content;
import io.trinokylin.store.segment.Segment;
import io.trinokylin.store.segment.SourceFile;
import io.trinokylin.store.segment.StoredTable;
import io.trinokylin.store.task.Output;
import io.trinokylin.store.time.TimeRange;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Chooses the {@link UpdatePlan} that reads least. After it, every file that the segment claims has been aggregated
 * exactly once. The planner reads nothing itself: it is given functions for what only the data can tell.
 *
 * @param cuboids those that the segment is to have
 * @param affects whether a lookup's change touches a row of the segment
 * @param checksums gives the content that files have in the segment's range
 */
public record UpdatePlanner(
        SavedCube cube,
        Segment segment,
        SourceState source,
        List<Cuboid> cuboids,
        Predicate<Join> affects,
        Function<List<ListedFile>, List<SourceFile>> checksums) {
    public UpdatePlan plan() {
        Drift drift = Drift.of(cube, segment, source, cuboids);
        UpdatePlan plan = cheapest(drift);
        boolean onlyAppends =
                plan instanceof UpdatePlan.Patch patch && patch.cut().isEmpty();
        return !onlyAppends && AsBuilt.wouldChange(cube, segment, source)
                ? new UpdatePlan.Refuse(AsBuilt.refusal(cube, segment, drift.describe()))
                : plan;
    }

    /**
     * Returns the smallest of a segment's tables that a target can be computed from. Top-N lists that were cut short
     * give no other list.
     */
    public static Optional<StoredTable> parent(Segment segment, Output.Target target) {
        return segment.smallest(target.dimensionIds(), target.stateIds())
                .filter(_ -> !target.cutsLists() || Drift.find(segment, target).isPresent());
    }

    private UpdatePlan cheapest(Drift drift) {
        List<Cuboid> underivable = drift.missing().stream()
                .filter(cuboid -> parent(segment, cube.target(cuboid)).isEmpty())
                .toList();
        boolean sameFiles = !drift.filesChanged()
                && segment.files().stream().allMatch(file -> source.spans().containsKey(file.version()));
        boolean readsAllFiles = !underivable.isEmpty() || drift.buckets();
        if (drift.fingerprint()
                || underivable.size() == cuboids.size()
                || (!sameFiles && readsAllFiles)
                || drift.lookups().stream().anyMatch(affects)) {
            return new UpdatePlan.Rebuild();
        }
        return readsAllFiles ? new UpdatePlan.AddCuboids(underivable) : followFiles(drift);
    }

    private UpdatePlan followFiles(Drift drift) {
        List<SourceFile> lost =
                drift.gone().stream().filter(file -> file.content().rows() > 0).toList();
        List<SourceFile> compacted = compacted(lost, drift.added());
        Set<String> unchanged = compacted.stream().map(SourceFile::partition).collect(toSet());
        Set<SourceFile> gone = Set.copyOf(drift.gone());
        List<SourceFile> held = Stream.concat(
                        segment.files().stream().filter(file -> !gone.contains(file)), compacted.stream())
                .toList();
        List<SourceFile> removed = lost.stream()
                .filter(file -> !unchanged.contains(file.partition()))
                .toList();
        if (removed.isEmpty()) {
            return patch(Optional.empty(), held);
        }
        Optional<TimeRange> cut =
                removed.stream().flatMap(file -> timeInSegment(file).stream()).reduce(TimeRange::span);
        if (cut.isEmpty() || !canCut(cut.get(), held)) {
            return new UpdatePlan.Rebuild();
        }
        return patch(
                cut, held.stream().filter(file -> !file.span().touches(cut)).toList());
    }

    /**
     * Whatever the source has for the segment, and is not kept, is appended. So no file can be left out, and none is
     * read twice.
     */
    private UpdatePlan patch(Optional<TimeRange> cut, List<SourceFile> kept) {
        Set<String> versions = kept.stream().map(SourceFile::version).collect(toSet());
        return new UpdatePlan.Patch(
                cut,
                kept,
                source.files(segment.range()).stream()
                        .filter(file -> !versions.contains(file.version()))
                        .toList());
    }

    /** Returns the new files of those partitions whose new files hold exactly the rows of their lost ones. */
    private List<SourceFile> compacted(List<SourceFile> lost, List<ListedFile> added) {
        Map<String, Content> before =
                Maps.filterValues(byPartition(lost), content -> content.hash().isPresent());
        List<ListedFile> rewritten = added.stream()
                .filter(file -> before.containsKey(file.partition()))
                .toList();
        List<SourceFile> compared = rewritten.isEmpty() ? List.of() : checksums.apply(rewritten);
        Map<String, Content> after = byPartition(compared);
        return compared.stream()
                .filter(file -> requireNonNull(before.get(file.partition()))
                        .sameRowsAs(requireNonNull(after.get(file.partition()))))
                .toList();
    }

    private static Map<String, Content> byPartition(List<SourceFile> files) {
        return files.stream().collect(toImmutableMap(SourceFile::partition, SourceFile::content, Content::plus));
    }

    private Optional<TimeRange> timeInSegment(SourceFile file) {
        return segment.range().flatMap(range -> file.span().dated().flatMap(range::intersect));
    }

    /**
     * A range can be cut out if that leaves something, the cuboids can tell its rows from the others, and no held file
     * straddles it.
     */
    private boolean canCut(TimeRange range, List<SourceFile> held) {
        List<String> time = Lists.transform(cube.model().time().orElseThrow().columns(), Column::id);
        List<Output.Target> targets = cuboids.stream().map(cube::target).toList();
        return !segment.range().equals(Optional.of(range))
                && targets.stream()
                        .allMatch(target -> !target.cutsLists()
                                && targets.stream()
                                        .anyMatch(other ->
                                                other.dimensionIds().containsAll(time) && other.covers(target)))
                && held.stream()
                        .flatMap(file -> timeInSegment(file).stream())
                        .allMatch(span -> !span.overlaps(range) || range.encloses(span));
    }
}
