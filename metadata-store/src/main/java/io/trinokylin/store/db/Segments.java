package io.trinokylin.store.db;

import static com.google.common.base.Preconditions.checkState;
import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static io.airlift.json.JsonCodec.jsonCodec;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toCollection;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.airlift.json.JsonCodec;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.job.Lease;
import io.trinokylin.store.segment.Segment;
import io.trinokylin.store.segment.SegmentFault;
import io.trinokylin.store.segment.SourceFile;
import io.trinokylin.store.time.TimeRange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

/** The published segments. */
public final class Segments {
    private static final JsonCodec<Segment> CODEC = jsonCodec(Segment.class);

    static final int IDS_PER_QUERY = 500;

    private final Database database;
    private final FileLists fileLists;

    Segments(Database database, FileLists fileLists) {
        this.database = database;
        this.fileLists = fileLists;
    }

    /** Returns a cube's segments, oldest first. */
    public List<Segment> list(String cubeId) {
        return list(cubeId, List.of());
    }

    /** Returns a cube's segments, oldest first, and fetches only those that an earlier answer does not have. */
    public List<Segment> list(String cubeId, List<Segment> earlier) {
        Map<String, Segment> known = new HashMap<>(Maps.uniqueIndex(earlier, Segment::id));
        return database
                .read(handle -> {
                    // A segment may be replaced between two statements, so the ids are read until all of them are
                    // known.
                    List<String> ids = ids(handle, cubeId);
                    for (; !known.keySet().containsAll(ids); ids = ids(handle, cubeId)) {
                        for (List<String> batch : Iterables.partition(
                                ids.stream()
                                        .filter(id -> !known.containsKey(id))
                                        .toList(),
                                IDS_PER_QUERY)) {
                            fetch(handle, batch).forEach(segment -> known.put(segment.id(), segment));
                        }
                    }
                    return ids.stream().map(id -> requireNonNull(known.get(id))).toList();
                })
                .stream()
                .sorted(Segment.BY_TIME)
                .toList();
    }

    private List<Segment> fetch(Handle handle, List<String> ids) {
        List<Segment> segments = new ArrayList<>();
        for (Map.Entry<Segment, List<String>> row : handle.createQuery(
                        "SELECT content, file_lists FROM segments WHERE id IN (<ids>)")
                .bindList("ids", ids)
                .map((found, _) -> Map.entry(CODEC.fromJson(found.getString(1)), pieces(found.getString(2))))
                .list()) {
            Segment segment = row.getKey();
            Optional<List<SourceFile>> files =
                    row.getValue().isEmpty() ? Optional.of(segment.files()) : fileLists.read(handle, row.getValue());
            files.map(segment::withFiles).ifPresent(segments::add);
            if (files.isEmpty() && !piecesOf(handle, segment.id()).isEmpty()) {
                throw new StoreException("The store lacks the list of files of segment " + segment.name(), null);
            }
        }
        return segments;
    }

    private static List<String> pieces(@Nullable String ids) {
        return Splitter.on(',').omitEmptyStrings().splitToList(requireNonNullElse(ids, ""));
    }

    private static List<String> piecesOf(Handle handle, String segmentId) {
        return pieces(handle.select("SELECT coalesce(file_lists, '') FROM segments WHERE id = ?", segmentId)
                .mapTo(String.class)
                .findOne()
                .orElse(""));
    }

    /** Returns, by the id of each cube, a number that rises when its segments or its dictionaries change. */
    public Map<String, Long> revisions() {
        return database.read(handle -> handle.select("SELECT id, revision FROM cubes")
                .map((row, _) -> Map.entry(row.getString(1), row.getLong(2)))
                .collect(toImmutableMap(Map.Entry::getKey, Map.Entry::getValue)));
    }

    /** Raises a cube's revision, and returns whether the cube is still there. */
    static boolean revise(Handle handle, SavedCube cube) {
        return handle.execute("UPDATE cubes SET revision = revision + 1 WHERE id = ?", cube.id()) == 1;
    }

    /** Returns the faults of all cubes' segments, by their ids. */
    public Map<String, SegmentFault> faults() {
        return database.read(handle -> handle.select("SELECT id, fault FROM segments WHERE fault IS NOT NULL")
                .map((row, _) -> Map.entry(row.getString(1), SegmentFault.valueOf(row.getString(2))))
                .collect(toImmutableMap(Map.Entry::getKey, Map.Entry::getValue)));
    }

    /** Takes a sound segment out of service until its rows have been counted. */
    public void doubt(Segment segment) {
        database.revise(handle ->
                handle.execute("UPDATE segments SET fault = 'UNCHECKED' WHERE id = ? AND fault IS NULL", segment.id()));
    }

    /** Records whether an unchecked segment's cuboids hold the rows that it claims. */
    public void checked(Segment segment, boolean sound) {
        database.revise(handle -> handle.execute(
                "UPDATE segments SET fault = " + (sound ? "NULL" : "'MISCOUNTED'")
                        + " WHERE id = ? AND fault = 'UNCHECKED'",
                segment.id()));
    }

    /** Swaps segments in one transaction, provided that the lease holds and that no two segments then overlap. */
    public void publish(Lease lease, SavedCube cube, List<Segment> removed, List<Segment> added) {
        database.revise(handle -> {
            Jobs.check(handle, lease);
            if (!revise(handle, cube)) {
                throw new StoreException(
                        "Cube %s was dropped or redefined while the job ran".formatted(cube.name()), null);
            }
            Set<String> unused = removed.stream()
                    .flatMap(segment -> piecesOf(handle, segment.id()).stream())
                    .collect(toCollection(HashSet::new));
            removed.forEach(segment ->
                    checkState(deleteRow(handle, segment.id()), "Segment %s is already gone", segment.name()));
            added.forEach(segment -> insert(handle, cube, segment, unused));
            FileLists.delete(handle, unused);
        });
    }

    /** Inserts a segment. The pieces of its list of files that it finds among the unused ones are no longer that. */
    private static void insert(Handle handle, SavedCube cube, Segment segment, Set<String> unused) {
        Long start =
                segment.range().map(range -> TimeRange.toMillis(range.start())).orElse(null);
        Long end = segment.range().map(range -> TimeRange.toMillis(range.end())).orElse(null);
        Query overlapping = segment.range().isPresent()
                ? handle.select(
                        "SELECT count(*) FROM segments WHERE cube_id = ? AND range_start < ? AND range_end > ?",
                        cube.id(),
                        end,
                        start)
                : handle.select("SELECT count(*) FROM segments WHERE cube_id = ? AND range_start IS NULL", cube.id());
        if (overlapping.mapTo(int.class).one() > 0) {
            throw new BadInputException(
                    "Segment %s would overlap another segment of cube %s".formatted(segment.name(), cube.name()));
        }
        List<String> pieces = FileLists.write(handle, cube.id(), segment, unused);
        pieces.forEach(unused::remove);
        handle.createUpdate("INSERT INTO segments VALUES (?, ?, ?, ?, ?, NULL, ?)")
                .bind(0, segment.id())
                .bind(1, cube.id())
                .bind(2, start)
                .bind(3, end)
                .bind(4, CODEC.toJson(segment.withFiles(List.of())))
                .bind(5, String.join(",", pieces))
                .execute();
        Directories.use(handle, segment.id(), segment.directories());
    }

    static List<String> ids(Handle handle, String cubeId) {
        return handle.select("SELECT id FROM segments WHERE cube_id = ?", cubeId)
                .mapTo(String.class)
                .list();
    }

    static void delete(Handle handle, String id) {
        FileLists.delete(handle, piecesOf(handle, id));
        deleteRow(handle, id);
    }

    private static boolean deleteRow(Handle handle, String id) {
        Directories.release(handle, id);
        return handle.execute("DELETE FROM segments WHERE id = ?", id) == 1;
    }
}
