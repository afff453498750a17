package io.trinokylin.plugin.match;

import io.trino.spi.type.Type;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.store.measure.MeasureFunction;
import io.trinokylin.store.model.StoredState;
import java.util.List;
import java.util.stream.Stream;

/**
 * One way to compute an aggregate. All of an answer's segments use the same one, since their slots are merged. Each
 * fills the slots in its own way.
 */
public record Derivation(MeasureFunction function, Type type, List<Slot> slots, List<Double> fractions) {
    /**
     * A state that each group has.
     *
     * @param identity equal for slots that hold the same, which aggregates then share
     */
    record Slot(Object identity, StoredState state, Inputs inputs) {}

    /** Returns the inputs of all the slots. */
    Inputs inputs() {
        return Inputs.all(slots.stream().map(Slot::inputs).toList());
    }

    /** Returns what a cuboid that had every state and could compute everything would be asked to compute. */
    public Stream<Expr> expressions() {
        return inputs().from(_ -> true, _ -> true).orElseThrow().stream().flatMap(Inputs.Input::expressions);
    }
}
