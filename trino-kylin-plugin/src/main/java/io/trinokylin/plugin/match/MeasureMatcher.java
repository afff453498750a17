package io.trinokylin.plugin.match;

import static io.trino.spi.expression.StandardFunctions.CAST_FUNCTION_NAME;
import static io.trino.spi.type.BooleanType.BOOLEAN;

import io.trino.spi.type.DecimalType;
import io.trinokylin.plugin.catalog.CubeView;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.expr.Expr.Apply;
import io.trinokylin.plugin.expr.Expr.Literal;
import io.trinokylin.plugin.expr.Exprs;
import io.trinokylin.plugin.query.Aggregation.Aggregate;
import io.trinokylin.plugin.read.Rollup;
import io.trinokylin.plugin.read.Rollup.Feed;
import io.trinokylin.store.measure.MeasureFunction;
import io.trinokylin.store.measure.State;
import io.trinokylin.store.measure.StateKind;
import io.trinokylin.store.measure.StoredState;
import io.trinokylin.store.model.StoredColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Works out how a query's aggregates follow from a cube's states and dimensions. */
final class MeasureMatcher {
    private static final Literal TRUE = Literal.of(BOOLEAN, true);
    private static final Literal FALSE = Literal.of(BOOLEAN, false);

    private final CubeView cube;
    private final Routes routes;
    /** The expressions over dimensions that are computed for each cuboid row: the keys, then what the feeds use. */
    private final List<Expr> values;

    private final List<Rollup.Slot> slots = new ArrayList<>();

    MeasureMatcher(CubeView cube, Routes routes, List<Expr> keys) {
        this.cube = cube;
        this.routes = routes;
        this.values = new ArrayList<>(keys);
    }

    List<Expr> values() {
        return values;
    }

    List<Rollup.Slot> slots() {
        return slots;
    }

    Rollup.Result match(Aggregate call) throws NoMatch {
        if (call.function().equals("count_if")) {
            return match(new Aggregate(
                    "count",
                    List.of(),
                    false,
                    Optional.of(both(call.filter(), call.arguments().getFirst())),
                    call.type()));
        }
        Optional<MeasureFunction> function = MeasureFunction.named(call.function());
        boolean idempotent = function.filter(known -> known == MeasureFunction.MIN || known == MeasureFunction.MAX)
                .isPresent();
        if (function.isEmpty() || call.arguments().size() > 1 || (call.distinct() && !idempotent)) {
            throw new NoMatch(NoMatch.Stage.COLUMNS, "no cube can hold %s", call);
        }
        List<Integer> used = new ArrayList<>();
        for (StateKind kind : function.get().kinds()) {
            List<Feed> feeds = new ArrayList<>();
            List<StoredColumn> arguments = call.arguments().stream()
                    .map(argument ->
                            new StoredColumn("", argument.type().getTypeId().getId()))
                    .toList();
            if (arguments.isEmpty()) {
                feeds.add(Feed.ofState(State.ROWS.stored(), index(call.filter())));
            } else if (!kind.accepts(call.arguments().getFirst().type().getDisplayName())
                    || !feed(kind, call.arguments().getFirst(), call.filter(), feeds)) {
                throw new NoMatch(
                        NoMatch.Stage.COLUMNS, "it has no measure that gives %s. Add it to the cube's measures", call);
            }
            used.add(indexIn(slots, new Rollup.Slot(new StoredState("", kind, arguments), feeds)));
        }
        return new Rollup.Result(function.get(), call.type(), used);
    }

    /** Adds what feeds a state with an argument's values on the rows of a mask, and returns whether that is possible. */
    private boolean feed(StateKind kind, Expr argument, Optional<Expr> mask, List<Feed> feeds) {
        Expr bare =
                kind == StateKind.SUM || kind == StateKind.COUNT ? unwidenDecimal(argument) : Exprs.unwiden(argument);
        if (bare instanceof Literal literal && literal.value().isNull()) {
            return true;
        }
        Optional<State> state = cube.states().stream()
                .filter(candidate -> candidate.kind() == kind
                        && candidate.arguments().size() == 1
                        && (routes.matches(argument, candidate.arguments().getFirst())
                                || routes.matches(bare, candidate.arguments().getFirst())))
                .findFirst();
        if (state.isPresent()) {
            return feeds.add(Feed.ofState(state.get().stored(), index(mask)));
        }
        if (routes.of(argument).from(Route.Contents.EVERYTHING).isPresent()) {
            return feeds.add(Feed.ofValue(indexIn(values, argument), index(mask)));
        }
        if (!(bare instanceof Apply choice && choice.calls(Exprs.CASE))) {
            return false;
        }
        List<Expr> earlier = new ArrayList<>();
        for (int when = 0; when < choice.arguments().size(); when += 2) {
            boolean last = when == choice.arguments().size() - 1;
            List<Expr> taken = new ArrayList<>(earlier);
            taken.addAll(last ? List.of(TRUE) : List.of(choice.argument(when), TRUE, FALSE));
            Expr branch = Exprs.cast(choice.argument(last ? when : when + 1), argument.type());
            if (!feed(kind, branch, Optional.of(both(mask, new Apply(Exprs.CASE.getName(), taken, BOOLEAN))), feeds)) {
                return false;
            }
            earlier.addAll(List.of(choice.argument(when), FALSE));
        }
        return true;
    }

    /** A sum of decimals does not depend on their precision, only on their scale. */
    private static Expr unwidenDecimal(Expr argument) {
        Expr bare = Exprs.unwiden(argument);
        return bare instanceof Apply cast
                        && cast.calls(CAST_FUNCTION_NAME)
                        && cast.type() instanceof DecimalType to
                        && cast.argument(0).type() instanceof DecimalType from
                        && from.getScale() == to.getScale()
                        && from.getPrecision() <= to.getPrecision()
                ? unwidenDecimal(cast.argument(0))
                : bare;
    }

    /** Returns a predicate that is true where both are, and that evaluates the second only where the first is true. */
    private static Expr both(Optional<Expr> first, Expr second) {
        return first.<Expr>map(guard -> Exprs.call(Exprs.CASE, BOOLEAN, guard, second, FALSE))
                .orElse(second);
    }

    private Optional<Integer> index(Optional<Expr> mask) {
        return mask.map(predicate -> indexIn(values, predicate));
    }

    private static <T> int indexIn(List<T> list, T item) {
        if (!list.contains(item)) {
            list.add(item);
        }
        return list.indexOf(item);
    }
}
