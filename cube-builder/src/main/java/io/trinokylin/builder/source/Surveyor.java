package io.trinokylin.builder.source;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import com.google.common.util.concurrent.Uninterruptibles;
import io.trinokylin.builder.FailedException;
import io.trinokylin.builder.trino.QueryException;
import io.trinokylin.store.db.SavedCube;
import io.trinokylin.store.db.Store;
import io.trinokylin.store.model.Column;
import io.trinokylin.store.model.Join;
import io.trinokylin.store.model.Model;
import io.trinokylin.store.model.TableName;
import io.trinokylin.store.model.TimeAxis;
import io.trinokylin.store.segment.LookupVersion;
import io.trinokylin.store.segment.SchemaFingerprint;
import io.trinokylin.store.segment.Segment;
import io.trinokylin.store.segment.SourceFile;
import io.trinokylin.store.segment.TimeSpan;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Lists a cube's tables. It remembers where files have their rows, so that each is examined once. */
public final class Surveyor {
    private record Examined(TimeAxis axis, SchemaFingerprint fingerprint, Map<String, TimeSpan> spans) {}

    private final Store store;
    private final Map<String, Examined> examined = new ConcurrentHashMap<>();

    public Surveyor(Store store) {
        this.store = store;
    }

    /**
     * Returns the source as it is now. Marks the cube broken, and fails, if its model no longer fits the tables.
     *
     * @param wanted whether the request is about the rows of a span. If the whole fact table cannot be listed, only
     *     such partitions are
     */
    public SourceState survey(
            TrinoSources sources, SavedCube cube, List<Segment> segments, Predicate<TimeSpan> wanted) {
        Model model = cube.model();
        Map<String, TableInfo> tables;
        try {
            tables = model.tablesByAlias().entrySet().stream()
                    .collect(toImmutableMap(
                            Map.Entry::getKey, table -> describe(sources, cube, table.getValue(), table.getKey())));
        } catch (BrokenModel e) {
            store.models().setBroken(cube, Optional.ofNullable(e.getMessage()));
            throw new FailedException(
                    "Cube %s is broken: %s. Restore it, or change the model and apply it again"
                            .formatted(cube.name(), e.getMessage()),
                    e);
        }
        store.models().setBroken(cube, Optional.empty());

        TableInfo fact = requireNonNull(tables.get(model.factAlias()));
        BadPartitions bad = new BadPartitions();
        Set<String> unlisted = new HashSet<>();
        List<ListedFile> listed = list(sources, fact, model.time(), wanted, bad, unlisted);
        Map<String, SourceState.Table> lookups = model.joins().stream()
                .collect(toImmutableMap(
                        Join::id,
                        join -> new SourceState.Table(
                                requireNonNull(tables.get(join.alias())), sources.list(join.table()))));
        awaitCertainty(listed, lookups, segments);

        Map<String, TimeSpan> spans = model.time()
                .map(axis -> spans(sources, cube, axis, fact, listed, segments, bad))
                .orElseGet(() -> listed.stream().collect(toImmutableMap(ListedFile::version, _ -> TimeSpan.UNDATED)));
        List<ListedFile> files = listed.stream()
                .filter(file -> spans.containsKey(file.version()))
                .toList();
        if (files.isEmpty() && !bad.errors().isEmpty()) {
            throw new FailedException("Table %s cannot be read: %s"
                    .formatted(fact.name(), bad.errors().values().iterator().next()));
        }
        unlisted.addAll(bad.errors().keySet());
        return new SourceState(new SourceState.Table(fact, files), spans, lookups, unlisted, bad.errors());
    }

    private static TableInfo describe(TrinoSources sources, SavedCube cube, TableName name, String alias) {
        TableInfo info;
        try {
            info = sources.describe(name);
        } catch (UnusableTableException e) {
            throw new BrokenModel(String.valueOf(e.getMessage()));
        }
        for (Column column : cube.model().columns(cube.cube(), alias)) {
            String type = info.types().get(column.name());
            if (!column.type().equals(type)) {
                throw new BrokenModel("column %s of %s %s"
                        .formatted(
                                column.name(),
                                name,
                                type == null ? "is gone" : "changed from " + column.type() + " to " + type));
            }
        }
        return info;
    }

    /**
     * Lists the whole table or, failing that, the wanted partitions that can be listed. The others are added to those
     * skipped.
     */
    private static List<ListedFile> list(
            TrinoSources sources,
            TableInfo fact,
            Optional<TimeAxis> axis,
            Predicate<TimeSpan> wanted,
            BadPartitions bad,
            Set<String> skipped) {
        try {
            return sources.list(fact.name());
        } catch (QueryException e) {
            if (!e.isSourceError() || fact.partitionKeys().isEmpty()) {
                throw e;
            }
        }
        Map<String, TimeSpan> partitions = sources.partitions(fact, axis);
        skipped.addAll(Maps.filterValues(partitions, span -> !wanted.test(span)).keySet());
        List<ListedFile> files = new ArrayList<>();
        bad.tolerate(
                Sets.difference(partitions.keySet(), skipped).stream().sorted().toList(),
                some -> files.addAll(sources.list(fact.name(), some)));
        return files;
    }

    /**
     * Waits until the files that are about to be read for the first time cannot change without their versions changing.
     */
    private static void awaitCertainty(
            List<ListedFile> fact, Map<String, SourceState.Table> lookups, List<Segment> segments) {
        Set<String> read = segments.stream()
                .flatMap(segment -> Stream.concat(
                        segment.files().stream().map(SourceFile::version),
                        segment.lookups().values().stream().map(LookupVersion::version)))
                .collect(toSet());
        List<ListedFile> unread = Stream.concat(
                        fact.stream().filter(file -> !read.contains(file.version())),
                        lookups.values().stream()
                                .filter(table -> !read.contains(table.version()))
                                .flatMap(table -> table.files().stream()))
                .toList();
        Uninterruptibles.sleepUninterruptibly(ClockResolution.waitBeforeReading(unread, Instant.now()));
    }

    /** Returns the spans of the files, by version, less those that cannot be read. */
    private Map<String, TimeSpan> spans(
            TrinoSources sources,
            SavedCube cube,
            TimeAxis axis,
            TableInfo fact,
            List<ListedFile> files,
            List<Segment> segments,
            BadPartitions bad) {
        SchemaFingerprint fingerprint = fact.fingerprint();
        Map<String, TimeSpan> known = new HashMap<>();
        Optional.ofNullable(examined.get(cube.id()))
                .filter(earlier ->
                        earlier.axis().equals(axis) && earlier.fingerprint().holdsIn(fingerprint))
                .ifPresent(earlier -> known.putAll(earlier.spans()));
        segments.stream()
                .filter(segment -> segment.fingerprint().holdsIn(fingerprint))
                .flatMap(segment -> segment.files().stream())
                .forEach(file -> known.put(file.version(), file.span()));
        ListMultimap<String, ListedFile> unknown = Multimaps.index(
                files.stream()
                        .filter(file -> !known.containsKey(file.version()))
                        .iterator(),
                ListedFile::partition);
        Consumer<List<String>> examine = partitions -> known.putAll(sources.spans(
                fact,
                axis,
                partitions.stream()
                        .flatMap(partition -> unknown.get(partition).stream())
                        .toList()));
        if (!unknown.isEmpty() && fact.partitionKeys().isEmpty()) {
            examine.accept(List.copyOf(unknown.keySet()));
        } else if (!unknown.isEmpty()) {
            bad.tolerate(List.copyOf(unknown.keySet()), examine);
        }
        known.keySet().retainAll(files.stream().map(ListedFile::version).collect(toSet()));
        examined.put(cube.id(), new Examined(axis, fingerprint, known));
        return known;
    }

    private static final class BrokenModel extends RuntimeException {
        BrokenModel(String message) {
            super(message);
        }
    }
}
