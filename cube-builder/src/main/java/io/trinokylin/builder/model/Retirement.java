package io.trinokylin.builder.model;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.trinokylin.store.db.SavedCube;
import io.trinokylin.store.model.Cube;
import io.trinokylin.store.model.Model;
import io.trinokylin.store.model.State;
import io.trinokylin.store.segment.Segment;
import java.util.List;
import java.util.Optional;

/** Says what saving a model would do to what has been built. */
public final class Retirement {
    private Retirement() {}

    /** Returns a line for each piece of built data that the new model can no longer use. */
    public static List<String> of(SavedCube old, List<Segment> segments, Model model) {
        List<Segment> built =
                segments.stream().filter(segment -> !segment.reserved()).toList();
        if (built.isEmpty()) {
            return List.of();
        }
        String where = "%d segment%s of cube %s".formatted(built.size(), built.size() == 1 ? "" : "s", old.name());
        Optional<Cube> cube = model.cube(old.name());
        if (cube.isEmpty() || !model.cutsSameRows(old.model())) {
            return List.of(
                    "All of %s: %s"
                            .formatted(
                                    where,
                                    cube.isEmpty()
                                            ? "the cube is no longer in the file"
                                            : "the fact table, the filter, the partition column or a to-many join has changed"));
        }
        List<State> states = cube.get().states();
        return Streams.concat(
                        old.model().joins().stream()
                                .filter(join -> model.joins().stream()
                                        .noneMatch(kept -> kept.id().equals(join.id())))
                                .map(join -> "The join to " + join.alias()),
                        old.cube().dimensions().stream()
                                .filter(dimension -> cube.get()
                                        .dimension(dimension.expression().id())
                                        .isEmpty())
                                .map(dimension -> "Dimension " + dimension.name()),
                        old.cube().measures().stream()
                                .filter(measure -> !Lists.transform(states, State::id)
                                        .containsAll(Lists.transform(measure.states(), State::id)))
                                .map(measure -> "Measure " + measure.name()))
                .map(part -> part + " in " + where + ": it is gone or has changed")
                .toList();
    }
}
