package io.trinokylin.plugin.match;

import io.trinokylin.plugin.catalog.BuiltSegment;
import io.trinokylin.plugin.query.NoMatch;
import io.trinokylin.store.model.ExpressionTree;
import io.trinokylin.store.model.ModelExpression;
import io.trinokylin.store.segment.Extent;
import java.util.List;
import java.util.stream.Stream;

/**
 * What must hold for a query's joins to find the rows that the model's did.
 *
 * @param sessionless the forms that must have the same value in the query's session as in the builder's
 */
public record Assumptions(List<ExpressionTree> sessionless, List<Bound> bounds) {
    static final Assumptions NONE = new Assumptions(List.of(), List.of());

    /**
     * Every value of an expression is strictly below, or above, a constant.
     *
     * @param limit see {@link #position}
     * @param nullAllowed whether the expression may be NULL too
     */
    public record Bound(ModelExpression value, double limit, boolean upper, boolean nullAllowed) {}

    /** Returns a number for a value as an {@link Extent} counts it. For all times it is in microseconds. */
    static double position(String type, long value) {
        return (double) value * (type.equals("date") ? 86_400e6 : type.endsWith("with time zone") ? 1e3 : 1);
    }

    Assumptions and(Assumptions other) {
        return new Assumptions(
                Stream.concat(sessionless.stream(), other.sessionless.stream()).toList(),
                Stream.concat(bounds.stream(), other.bounds.stream()).toList());
    }

    void check(BuiltSegment built) throws NoMatch {
        for (Bound bound : bounds) {
            if (built.extent(bound.value().id())
                    .filter(extent -> holds(bound, extent))
                    .isEmpty()) {
                throw new NoMatch(
                        NoMatch.Stage.PARTIAL,
                        "the query ends an open period in another way than the model, and segment %s may have rows for which that matters. Spell the two alike",
                        built.segment().name());
            }
        }
    }

    private static boolean holds(Bound bound, Extent extent) {
        String type = bound.value().type();
        // An extent leaves out what is finer than its unit.
        boolean within = extent.min() > extent.max()
                || (bound.upper()
                        ? position(type, extent.max()) + (type.startsWith("timestamp") ? 1e3 : 0) < bound.limit()
                        : position(type, extent.min()) > bound.limit());
        return within && (bound.nullAllowed() || !extent.nulls());
    }
}
