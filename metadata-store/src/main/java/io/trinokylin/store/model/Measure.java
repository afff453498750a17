package io.trinokylin.store.model;

import io.trinokylin.store.measure.MeasureFunction;
import io.trinokylin.store.measure.StateKind;
import java.util.List;

/**
 * A measure as a model file declares it.
 *
 * @param size see {@link State#size}
 */
public record Measure(String name, String sql, MeasureFunction function, List<ModelExpression> arguments, int size) {
    public List<State> states() {
        return function.kinds().stream()
                .map(kind -> kind == StateKind.SUM
                        ? new State(kind, List.of(arguments.getFirst()), 0)
                        : new State(kind, arguments, size))
                .toList();
    }
}
