package io.trinokylin.store.segment;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingLong;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.collect.Streams;
import io.trinokylin.store.Ids;
import io.trinokylin.store.model.Bucketing;
import io.trinokylin.store.model.Join;
import io.trinokylin.store.time.TimeRange;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The cuboids of one range of a cube, and the exact source that they stand for: the rows of {@code files} that fall in
 * the range. A segment without cuboids is reserved: it holds its range, and queries there read Hive.
 *
 * @param fileFormat the newest format that its Parquet files may have
 * @param range absent for the undated rows, which are all the rows of a model with no partition column
 * @param lookups by join id
 * @param summaries small tables about its rows: by a join's id their distinct foreign keys, and by
 *     {@link Bucketing#summaryId} their time buckets
 * @param bounds by dimension id, and by {@link Bounds#ofValues}
 * @param excluded ids of the cuboids that a user chose not to have here, and that sync therefore does not build
 * @param tiered whether sync chose its range, and so may merge it with its neighbours
 */
public record Segment(
        String id,
        int fileFormat,
        Optional<TimeRange> range,
        @JsonProperty("layout") SchemaFingerprint fingerprint,
        List<SourceFile> files,
        Map<String, LookupVersion> lookups,
        @JsonProperty("joinKeys") Map<String, StoredTable> summaries,
        Map<String, Bounds> bounds,
        List<StoredTable> cuboids,
        List<String> excluded,
        Instant builtAt,
        boolean tiered) {
    public static final int FILE_FORMAT = 2;

    /** Oldest first, with the undated segment last. */
    public static final Comparator<Segment> BY_TIME =
            comparing(segment -> segment.range().map(TimeRange::start).orElse(LocalDateTime.MAX));

    public static Segment of(
            Optional<TimeRange> range,
            SchemaFingerprint fingerprint,
            List<SourceFile> files,
            Map<String, LookupVersion> lookups,
            Map<String, StoredTable> summaries,
            Map<String, Bounds> bounds,
            List<StoredTable> cuboids,
            List<String> excluded) {
        return new Segment(
                Ids.random(),
                FILE_FORMAT,
                range,
                fingerprint,
                files,
                lookups,
                summaries,
                bounds,
                cuboids,
                excluded,
                Instant.now(),
                false);
    }

    public static Segment reserve(Optional<TimeRange> range) {
        return of(
                range,
                new SchemaFingerprint("", Map.of()),
                List.of(),
                Map.of(),
                Map.of(),
                Map.of(),
                List.of(),
                List.of());
    }

    public static String name(Optional<TimeRange> range) {
        return range.map(TimeRange::toString).orElse("undated");
    }

    public String name() {
        return name(range);
    }

    public boolean reserved() {
        return cuboids.isEmpty();
    }

    public long sourceRows() {
        return files.stream().mapToLong(file -> file.content().rows()).sum();
    }

    public long bytes() {
        return cuboids.stream().mapToLong(StoredTable::bytes).sum();
    }

    /** Returns whether some row may have found no match in the join. */
    public boolean hasOrphans(Join join) {
        Bounds matched = bounds.get(join.matched().id());
        return matched == null || matched.min().equals(Optional.of("0"));
    }

    /** Returns the smallest cuboid that has the given columns. */
    public Optional<StoredTable> smallest(Collection<String> dimensions, Collection<String> states) {
        return cuboids.stream()
                .filter(cuboid -> cuboid.holds(dimensions, states))
                .min(comparingLong(StoredTable::rows));
    }

    /** Returns its cuboids' files, and those of its summaries and snapshots. */
    public Stream<DataFile> dataFiles() {
        return Streams.concat(
                        cuboids.stream(),
                        summaries.values().stream(),
                        lookups.values().stream().map(LookupVersion::snapshot))
                .flatMap(table -> table.files().stream());
    }

    public Set<String> directories() {
        return dataFiles().map(DataFile::directory).collect(toImmutableSet());
    }

    /** Returns the segment, under the same id, with another list of files. */
    public Segment withFiles(List<SourceFile> others) {
        return new Segment(
                id,
                fileFormat,
                range,
                fingerprint,
                others,
                lookups,
                summaries,
                bounds,
                cuboids,
                excluded,
                builtAt,
                tiered);
    }

    public Segment asTiered() {
        return new Segment(
                id,
                fileFormat,
                range,
                fingerprint,
                files,
                lookups,
                summaries,
                bounds,
                cuboids,
                excluded,
                builtAt,
                true);
    }

    public Segment withCuboids(List<StoredTable> newCuboids, List<String> newExcluded) {
        return newCuboids.isEmpty()
                ? reserve(range)
                : of(range, fingerprint, files, lookups, summaries, bounds, newCuboids, newExcluded);
    }
}
