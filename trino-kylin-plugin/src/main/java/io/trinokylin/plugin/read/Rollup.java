package io.trinokylin.plugin.read;

import io.trino.spi.type.Type;
import io.trinokylin.plugin.query.ResultShape;
import io.trinokylin.store.measure.MeasureFunction;
import io.trinokylin.store.model.StoredState;
import java.util.List;

/**
 * How cuboid rows become a query's groups.
 *
 * @param slots the states that each group has, with their kinds and argument types
 */
public record Rollup(List<Type> keyTypes, List<StoredState> slots, List<Result> results, ResultShape shape) {
    /** An aggregate, the positions of the slots that it is computed from, and the fractions of a percentile. */
    public record Result(MeasureFunction function, Type type, List<Integer> slots, List<Double> fractions) {}
}
