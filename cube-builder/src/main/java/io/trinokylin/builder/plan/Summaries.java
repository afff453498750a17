package io.trinokylin.builder.plan;

import io.trinokylin.store.db.SavedCube;
import io.trinokylin.store.model.Bucketing;
import io.trinokylin.store.model.Join;
import io.trinokylin.store.model.ModelExpression;
import io.trinokylin.store.task.Output;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The small tables that a segment keeps beside its cuboids. */
public final class Summaries {
    private Summaries() {}

    /** Returns what each of a cube's summaries holds, by its id. */
    public static Map<String, Output.Target> of(SavedCube cube) {
        Map<String, Output.Target> targets = new LinkedHashMap<>();
        cube.model()
                .joins(join -> join.strategy() == Join.Strategy.SNAPSHOT)
                .forEach(join -> targets.put(join.id(), keysOf(join)));
        Bucketing.of(cube.cube()).forEach(bucketing -> targets.put(bucketing.summaryId(), SavedCube.target(bucketing)));
        return targets;
    }

    /** A join's distinct foreign keys tell whether a change to its lookup concerns the segment. */
    public static Output.Target keysOf(Join join) {
        return new Output.Target(
                join.foreignKey().stream()
                        .distinct()
                        .map(ModelExpression::stored)
                        .toList(),
                List.of());
    }
}
