package io.trinokylin.plugin.match;

import io.trino.spi.type.Type;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.store.measure.MeasureFunction;
import io.trinokylin.store.model.StoredState;
import java.util.List;
import java.util.Optional;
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

    /** Returns what a cuboid must compute. That follows from the cube's dimensions, if any way does. */
    Stream<Expr> expressions(Routes routes) {
        return inputs()
                .from(Available.in(routes, Route.Contents.EVERYTHING))
                .or(() -> inputs().from(Available.anything(routes)))
                .orElseThrow()
                .stream()
                .flatMap(Inputs.Input::expressions);
    }

    /**
     * Returns what a cuboid must compute for this way to work in every segment, or nothing if no dimensions would do.
     *
     * @param adding whether dimensions may be added to the cube
     */
    public Optional<Stream<Expr>> expressionsEverywhere(Routes routes, boolean adding) {
        return inputs().from(new Available(
                        _ -> true, value -> adding || routes.isRouted(value), routes.facts()::holdsEverywhere))
                .map(inputs -> inputs.stream().flatMap(Inputs.Input::expressions));
    }
}
