package io.trinokylin.store.measure;

import io.trinokylin.store.model.Formula;
import java.util.List;

/** A measure as a model file declares it. */
public record Measure(String name, String sql, MeasureFunction function, List<Formula> arguments) {
    public List<State> states() {
        return function.states(arguments);
    }
}
