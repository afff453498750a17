package io.trinokylin.plugin.match;

import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.store.segment.Segment;
import java.util.function.Predicate;

/**
 * What a roll-up can use.
 *
 * @param columns whether the cuboid stores a state or a dimension, by its id
 * @param computable whether an expression follows from the cuboid's dimensions
 * @param facts whether something is true of the segment
 */
record Available(Predicate<String> columns, Predicate<Expr> computable, Predicate<Predicate<Segment>> facts) {
    /** Returns what a cuboid with any dimensions would have, in the cube's best segment. */
    static Available anything(Routes routes) {
        return new Available(_ -> true, _ -> true, routes.facts()::holdsSomewhere);
    }

    /** Returns what a cuboid would have in the cube's best segment. */
    static Available in(Routes routes, Route.Contents contents) {
        return in(routes, contents, routes.facts()::holdsSomewhere);
    }

    static Available in(Routes routes, Route.Contents contents, Predicate<Predicate<Segment>> facts) {
        return new Available(
                contents.columns(), value -> routes.of(value).from(contents).isPresent(), facts);
    }
}
