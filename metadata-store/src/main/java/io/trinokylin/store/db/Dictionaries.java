package io.trinokylin.store.db;

import static com.google.common.base.Preconditions.checkState;
import static io.airlift.json.JsonCodec.jsonCodec;
import static java.util.stream.Collectors.toSet;

import io.airlift.json.JsonCodec;
import io.trinokylin.store.job.Lease;
import io.trinokylin.store.model.ModelExpression;
import io.trinokylin.store.segment.DataFile;
import io.trinokylin.store.segment.SegmentFault;
import io.trinokylin.store.segment.StoredTable;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/**
 * Each cube's dictionaries, which number the values that bitmaps cannot hold as they are. A dictionary only grows, and
 * lives as long as its cube, so a number means the same in every segment.
 */
public final class Dictionaries {
    private static final JsonCodec<StoredTable> CODEC = jsonCodec(StoredTable.class);

    private final Database database;

    Dictionaries(Database database) {
        this.database = database;
    }

    public Optional<StoredTable> find(SavedCube cube, ModelExpression encoded) {
        return database.read(handle -> find(handle, id(cube, encoded)));
    }

    /** Saves a dictionary that extends the given one, provided that nobody has extended that meanwhile. */
    public void extend(
            Lease lease, SavedCube cube, ModelExpression encoded, Optional<StoredTable> base, StoredTable extended) {
        String id = id(cube, encoded);
        database.revise(handle -> {
            Jobs.check(handle, lease);
            checkState(find(handle, id).equals(base), "The dictionary of %s has changed", encoded.sql());
            Segments.revise(handle, cube);
            Directories.release(handle, id);
            Directories.use(
                    handle,
                    id,
                    extended.files().stream().map(DataFile::directory).collect(toSet()));
            handle.execute(
                    "INSERT INTO dictionaries VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET content = excluded.content",
                    id,
                    cube.id(),
                    CODEC.toJson(extended));
        });
    }

    /** Returns the files of all of a cube's dictionaries. */
    public List<DataFile> files(SavedCube cube) {
        return database
                .read(handle -> handle.select("SELECT content FROM dictionaries WHERE cube_id = ?", cube.id())
                        .mapTo(String.class)
                        .list())
                .stream()
                .flatMap(content -> CODEC.fromJson(content).files().stream())
                .toList();
    }

    /** Starts a cube's dictionaries anew. Its segments hold the old numbers, so they stop answering. */
    public void discard(Lease lease, SavedCube cube) {
        database.revise(handle -> {
            Jobs.check(handle, lease);
            handle.execute(
                    "UPDATE segments SET fault = ? WHERE cube_id = ?", SegmentFault.RENUMBERED.name(), cube.id());
            handle.execute(
                    "UPDATE job_steps SET result = NULL WHERE job_id IN (SELECT id FROM jobs WHERE project = ? AND cube_name = ?)",
                    cube.project(),
                    cube.name());
            deleteAll(handle, cube.id());
            Segments.revise(handle, cube);
        });
    }

    static void deleteAll(Handle handle, String cubeId) {
        handle.select("SELECT id FROM dictionaries WHERE cube_id = ?", cubeId)
                .mapTo(String.class)
                .list()
                .forEach(id -> Directories.release(handle, id));
        handle.execute("DELETE FROM dictionaries WHERE cube_id = ?", cubeId);
    }

    private static String id(SavedCube cube, ModelExpression encoded) {
        return cube.id() + "/" + encoded.id();
    }

    private static Optional<StoredTable> find(Handle handle, String id) {
        return handle.select("SELECT content FROM dictionaries WHERE id = ?", id)
                .mapTo(String.class)
                .findOne()
                .map(CODEC::fromJson);
    }
}
