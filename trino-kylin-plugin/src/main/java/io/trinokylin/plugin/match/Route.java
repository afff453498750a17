package io.trinokylin.plugin.match;

import io.trinokylin.plugin.expr.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** The ways to compute one of a query's expressions from a cuboid. */
public interface Route {
    /**
     * What a candidate holds.
     *
     * @param columns its dimensions and states, by their ids
     */
    record Contents(Predicate<String> columns, Predicate<String> snapshotColumns) {
        public static final Contents EVERYTHING = new Contents(_ -> true, _ -> true);
    }

    /** Returns the expression over stored dimensions and snapshot columns, or nothing if the candidate lacks them. */
    Optional<Expr> from(Contents contents);

    default Route or(Route other) {
        return contents -> from(contents).or(() -> other.from(contents));
    }

    static Optional<List<Expr>> from(List<Route> routes, Contents contents) {
        List<Expr> expressions = new ArrayList<>(routes.size());
        for (Route route : routes) {
            Optional<Expr> expression = route.from(contents);
            if (expression.isEmpty()) {
                return Optional.empty();
            }
            expressions.add(expression.get());
        }
        return Optional.of(expressions);
    }
}
