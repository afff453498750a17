package io.trinokylin.builder.job;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.trinokylin.builder.FailedException;
import io.trinokylin.builder.trino.Result;
import io.trinokylin.builder.trino.Trino;
import io.trinokylin.store.db.SavedCube;
import io.trinokylin.store.db.Store;
import io.trinokylin.store.segment.DataFile;
import io.trinokylin.store.segment.Segment;
import io.trinokylin.store.segment.SegmentFault;
import io.trinokylin.store.segment.StoredTable;
import io.trinokylin.store.task.Task;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Has the coordinator read stored files, so that nothing is rebuilt, or published, on a guess. */
record Inspector(Store store, Trino trino) {
    /**
     * What is wrong with a cube's stored data.
     *
     * @param segments why each must be rebuilt, by id
     */
    record Damage(Map<String, String> segments, boolean dictionary) {}

    private static final String DAMAGED = "a file is damaged";

    private record Finding(long sourceRows, boolean damaged) {}

    /** Verifies the files that were reported and the segments that are in doubt, and clears those that are sound. */
    Damage verify(SavedCube cube, List<Segment> segments) {
        Set<String> reported = store.directories().reported();
        List<DataFile> dictionaries =
                reported.isEmpty() ? List.of() : store.dictionaries().files(cube);
        List<DataFile> suspect = Stream.concat(segments.stream().flatMap(Segment::dataFiles), dictionaries.stream())
                .filter(file -> reported.contains(file.directory()))
                .toList();
        Set<String> damaged = damagedDirectories(inspect(suspect));
        store.directories()
                .clearReports(Sets.difference(
                        suspect.stream().map(DataFile::directory).collect(toSet()), damaged));

        boolean dictionary = dictionaries.stream().anyMatch(file -> damaged.contains(file.directory()));
        Map<String, SegmentFault> faults = store.segments().faults();
        Map<String, String> reasons = new HashMap<>();
        for (Segment segment : segments) {
            SegmentFault fault = dictionary ? SegmentFault.RENUMBERED : faults.get(segment.id());
            if (segment.dataFiles().anyMatch(file -> damaged.contains(file.directory()))) {
                reasons.put(segment.id(), DAMAGED);
            } else if (fault == SegmentFault.UNCHECKED) {
                recount(segment).ifPresent(reason -> reasons.put(segment.id(), reason));
            } else if (fault != null) {
                reasons.put(segment.id(), fault.reason());
            }
        }
        return new Damage(reasons, dictionary);
    }

    /**
     * Counts the rows of a segment that is in doubt, records whether it is sound, and returns why not. If its files
     * cannot be read, it stays in doubt.
     */
    Optional<String> recount(Segment segment) {
        Optional<Segment> counted = counted(segment);
        if (counted.isEmpty()) {
            return Optional.of(DAMAGED);
        }
        boolean sound = miscounted(counted.get()).isEmpty();
        store.segments().checked(segment, sound);
        return sound ? Optional.empty() : Optional.of(SegmentFault.MISCOUNTED.reason());
    }

    /**
     * Returns a segment that is about to be published, with the totals that its older files lack. Fails if a cuboid
     * does not hold exactly the rows that it claims.
     */
    Segment checkRows(Segment segment, List<Segment> madeFrom) {
        Segment counted = counted(segment)
                .orElseThrow(() -> new FailedException(
                        "Segment %s was not published, because %s. Run sync again".formatted(segment.name(), DAMAGED)));
        Optional<StoredTable> wrong = miscounted(counted);
        if (wrong.isPresent()) {
            madeFrom.forEach(store.segments()::doubt);
            throw new FailedException(
                    "Segment %s was not published: it claims %d rows of the source, and a cuboid holds %d. Run sync again, and refresh if that fails too"
                            .formatted(segment.name(), segment.sourceRows(), sourceRows(wrong.get())));
        }
        return counted;
    }

    private static Optional<StoredTable> miscounted(Segment segment) {
        return segment.cuboids().stream()
                .filter(cuboid -> sourceRows(cuboid) != segment.sourceRows())
                .findFirst();
    }

    private static long sourceRows(StoredTable cuboid) {
        return cuboid.files().stream()
                .mapToLong(file -> file.sourceRows().orElseThrow())
                .sum();
    }

    /**
     * Returns the segment with every cuboid file's total. Reports any damaged file that it meets, and then returns
     * nothing.
     */
    private Optional<Segment> counted(Segment segment) {
        Map<DataFile, Finding> findings = inspect(segment.cuboids().stream()
                .flatMap(cuboid -> cuboid.files().stream())
                .filter(file -> file.sourceRows().isEmpty())
                .toList());
        if (findings.isEmpty()) {
            return Optional.of(segment);
        }
        Set<String> damaged = damagedDirectories(findings);
        if (!damaged.isEmpty()) {
            store.directories().report(damaged);
            return Optional.empty();
        }
        UnaryOperator<DataFile> count = file ->
                findings.containsKey(file) ? file.counted(findings.get(file).sourceRows()) : file;
        return Optional.of(segment.withCuboids(
                segment.cuboids().stream()
                        .map(cuboid -> new StoredTable(
                                cuboid.dimensions(),
                                cuboid.states(),
                                cuboid.files().stream().map(count).toList()))
                        .toList(),
                segment.excluded()));
    }

    private static Set<String> damagedDirectories(Map<DataFile, Finding> findings) {
        return Maps.filterValues(findings, Finding::damaged).keySet().stream()
                .map(DataFile::directory)
                .collect(toSet());
    }

    /** Fails, and so condemns nothing, if the storage itself does. */
    private Map<DataFile, Finding> inspect(List<DataFile> files) {
        if (files.isEmpty()) {
            return Map.of();
        }
        Map<String, DataFile> byPath =
                files.stream().collect(toImmutableMap(DataFile::path, file -> file, (first, _) -> first));
        Task task = Task.NOTHING.reading(
                Map.of("inspected", new Task.Input(List.of(), List.of(), List.copyOf(byPath.values()))));
        return trino
                .query(task, "SELECT path, source_rows, damaged FROM " + Task.table(Task.INSPECTION))
                .rows()
                .stream()
                .collect(toImmutableMap(
                        row -> requireNonNull(byPath.get(Result.text(row, 0))),
                        row -> new Finding(Long.parseLong(Result.text(row, 1)), Objects.equals(row.get(2), true))));
    }
}
