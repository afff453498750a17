package io.trinokylin.store.db;

import io.trinokylin.store.model.Bucketing;
import io.trinokylin.store.model.Cube;
import io.trinokylin.store.model.Cuboid;
import io.trinokylin.store.model.Model;
import io.trinokylin.store.model.State;
import io.trinokylin.store.segment.StoredTable;
import io.trinokylin.store.task.Output;
import java.util.List;
import java.util.Optional;

/**
 * A cube in the store.
 *
 * @param id new whenever the cube's segments stop meaning what they did
 * @param broken why the source no longer fits the model, as the last check of it found
 */
public record SavedCube(String id, String project, Model model, Cube cube, boolean online, Optional<String> broken) {
    public String name() {
        return cube.name();
    }

    public String state() {
        if (broken.isPresent()) {
            return "BROKEN";
        }
        return online ? "ONLINE" : "OFFLINE";
    }

    /** Returns what a cuboid's files should hold. */
    public Output.Target target(Cuboid cuboid) {
        return new Output.Target(
                model.storedDimensions(cube, cuboid),
                (cuboid.index() ? List.of(State.ROWS) : cube.states())
                        .stream().map(State::stored).toList());
    }

    /** Returns what the table of a dimension's buckets should hold. */
    public static Output.Target target(Bucketing bucketing) {
        return new Output.Target(
                List.of(bucketing.dimension().stored()),
                bucketing.states().stream().map(State::stored).toList());
    }

    /** Returns the cuboid that stored files were built for, less any dimension that the cube no longer has. */
    public Cuboid cuboidOf(StoredTable table) {
        List<String> dimensions = table.dimensions().stream()
                .filter(id -> cube.dimension(id).isPresent())
                .toList();
        Cuboid index = new Cuboid(dimensions, true);
        return table.states().size() == 1 && cube.cuboids().contains(index) ? index : Cuboid.of(dimensions);
    }
}
