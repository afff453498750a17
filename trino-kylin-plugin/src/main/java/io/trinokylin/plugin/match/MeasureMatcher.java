package io.trinokylin.plugin.match;

import static io.trino.spi.expression.StandardFunctions.CAST_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.EQUAL_OPERATOR_FUNCTION_NAME;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.RealType.REAL;
import static io.trino.spi.type.TypeUtils.readNativeValue;
import static java.util.Comparator.comparingInt;

import com.google.common.primitives.Doubles;
import io.trino.spi.block.Block;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.expr.Expr.Apply;
import io.trinokylin.plugin.expr.Expr.Literal;
import io.trinokylin.plugin.expr.Exprs;
import io.trinokylin.plugin.function.IntersectCount;
import io.trinokylin.plugin.function.SketchFunctions;
import io.trinokylin.plugin.query.Aggregation.Aggregate;
import io.trinokylin.plugin.read.Rollup;
import io.trinokylin.plugin.read.Rollup.Feed;
import io.trinokylin.plugin.rollup.Vector;
import io.trinokylin.store.measure.MeasureFunction;
import io.trinokylin.store.measure.State;
import io.trinokylin.store.measure.StateKind;
import io.trinokylin.store.measure.StoredState;
import io.trinokylin.store.model.StoredColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** Works out how a query's aggregates follow from a cube's states and dimensions. */
public final class MeasureMatcher {
    private static final Literal TRUE = Literal.of(BOOLEAN, true);
    private static final Literal FALSE = Literal.of(BOOLEAN, false);

    private final List<State> states;
    private final Routes routes;
    private final boolean approximateDistinct;
    /** The expressions over dimensions that are computed for each cuboid row: the keys, then what the feeds use. */
    private final List<Expr> values;

    private final List<Rollup.Slot> slots = new ArrayList<>();

    /** Creates a matcher that may use the given states and, if it is allowed to, a sketch for {@code count(DISTINCT)}. */
    MeasureMatcher(List<State> states, Routes routes, List<Expr> keys, boolean approximateDistinct) {
        this.states = states;
        this.routes = routes;
        this.approximateDistinct = approximateDistinct;
        this.values = new ArrayList<>(keys);
    }

    List<Expr> values() {
        return values;
    }

    List<Rollup.Slot> slots() {
        return slots;
    }

    Rollup.Result match(Aggregate call) throws NoMatch {
        List<Expr> arguments = call.arguments();
        if (call.function().equals("count_if")) {
            return match(new Aggregate(
                    "count", List.of(), false, Optional.of(both(call.filter(), arguments.getFirst())), call.type()));
        }
        if (call.function().equals(SketchFunctions.STATE)) {
            return sketch(call)
                    .orElseThrow(() -> new NoMatch(
                            NoMatch.Stage.COLUMNS,
                            "it has no sketch of %s to merge with other rows",
                            arguments.getFirst()));
        }
        MeasureFunction function = MeasureFunction.of(call.function(), call.distinct())
                .orElseThrow(() -> new NoMatch(NoMatch.Stage.COLUMNS, "no cube can hold %s", call));
        Optional<Rollup.Result> result = switch (function) {
            case APPROX_DISTINCT ->
                (arguments.size() == 1
                                ? Optional.of(MeasureFunction.DEFAULT_ERROR)
                                : constants(arguments.get(1)).stream()
                                        .flatMap(List::stream)
                                        .findFirst())
                        .map(MeasureFunction::registerBits)
                        .filter(OptionalInt::isPresent)
                        .flatMap(bits -> result(function, call, bits.getAsInt(), List.of())
                                .or(() -> result(MeasureFunction.COUNT_DISTINCT, call, 0, List.of())));
            case COUNT_DISTINCT ->
                result(function, call, 0, List.of())
                        .or(() -> approximateDistinct
                                ? result(MeasureFunction.APPROX_DISTINCT, call, 0, List.of())
                                : Optional.empty());
            case APPROX_PERCENTILE ->
                constants(arguments.getLast())
                        .filter(fractions -> arguments.size() == 2
                                && fractions.stream().allMatch(fraction -> fraction >= 0 && fraction <= 1))
                        .flatMap(fractions -> result(function, call, 0, fractions));
            case INTERSECT_COUNT -> intersection(call);
            case SUM, AVG ->
                result(function, call, 0, List.of())
                        .or(() -> beforeCastToDouble(call).flatMap(exact -> result(function, exact, 0, List.of())));
            default -> arguments.size() > 1 ? Optional.empty() : result(function, call, 0, List.of());
        };
        return result.orElseThrow(() -> new NoMatch(
                NoMatch.Stage.COLUMNS, "it has no measure that gives %s. Add it to the cube's measures", call));
    }

    /** Matches {@code SELECT key, sum(value) ... GROUP BY key} with a stored top-N that is long enough. */
    Rollup.Result matchTop(Expr key, Aggregate sum, int limit) throws NoMatch {
        return states.stream()
                .filter(state -> state.kind() == StateKind.TOP
                        && state.size() >= limit
                        && sum.function().equals("sum")
                        && !sum.distinct()
                        && routes.matches(
                                sum.arguments().getFirst(), state.arguments().get(0))
                        && routes.matches(key, state.arguments().get(1)))
                .findFirst()
                .map(state -> new Rollup.Result(
                        MeasureFunction.TOP_N,
                        sum.type(),
                        List.of(indexIn(
                                slots,
                                new Rollup.Slot(
                                        state.stored(), List.of(Feed.ofState(state.stored(), index(sum.filter())))))),
                        List.of()))
                .orElseThrow(() -> new NoMatch(
                        NoMatch.Stage.JOINS, "it has no top_n of %s by %s with %d or more keys", sum, key, limit));
    }

    private Optional<Rollup.Result> result(MeasureFunction function, Aggregate call, int size, List<Double> fractions) {
        List<Optional<Rollup.Slot>> found = function.kinds().stream()
                .map(kind -> slot(kind, size, call.arguments().stream().findFirst(), call.filter()))
                .toList();
        return register(function, call.type(), found, fractions);
    }

    private Optional<Rollup.Result> register(
            MeasureFunction function, Type type, List<Optional<Rollup.Slot>> found, List<Double> fractions) {
        return found.stream().allMatch(Optional::isPresent)
                ? Optional.of(new Rollup.Result(
                        function,
                        type,
                        found.stream()
                                .map(slot -> indexIn(slots, slot.orElseThrow()))
                                .toList(),
                        fractions))
                : Optional.empty();
    }

    /** Matches a state that the engine will merge with others. A dictionary's numbers would mean nothing there. */
    private Optional<Rollup.Result> sketch(Aggregate call) {
        String name = call.arguments().get(1).toString();
        OptionalInt bits = constants(call.arguments().get(2))
                .map(error -> MeasureFunction.registerBits(error.getFirst()))
                .orElse(OptionalInt.empty());
        return MeasureFunction.of(name, name.equals("count"))
                .filter(function -> bits.isPresent()
                        && (function != MeasureFunction.COUNT_DISTINCT
                                || fitsInBitmap(call.arguments().getFirst())))
                .flatMap(function -> result(
                        function, call, function == MeasureFunction.APPROX_DISTINCT ? bits.getAsInt() : 0, List.of()));
    }

    /** A sum of integers or reals that were cast to double is the stored sum, with less rounding. */
    private static Optional<Aggregate> beforeCastToDouble(Aggregate call) {
        return call.arguments().getFirst() instanceof Apply cast
                        && cast.calls(CAST_FUNCTION_NAME)
                        && cast.type().equals(DOUBLE)
                        && (Exprs.isInteger(cast.argument(0).type())
                                || cast.argument(0).type().equals(REAL))
                ? Optional.of(new Aggregate(call.function(), cast.arguments(), false, call.filter(), call.type()))
                : Optional.empty();
    }

    /** Takes one bitmap for each key, from the rows that have it. */
    private Optional<Rollup.Result> intersection(Aggregate call) {
        Expr value = call.arguments().get(0);
        Expr key = call.arguments().get(1);
        if (!(call.arguments().get(2) instanceof Literal literal
                        && literal.value().getValue() instanceof Block keys)
                || keys.getPositionCount() > IntersectCount.MAX_KEYS) {
            return Optional.empty();
        }
        return register(
                MeasureFunction.INTERSECT_COUNT,
                BIGINT,
                IntStream.range(0, keys.getPositionCount())
                        .mapToObj(index -> Exprs.call(
                                EQUAL_OPERATOR_FUNCTION_NAME,
                                BOOLEAN,
                                key,
                                Literal.of(key.type(), readNativeValue(key.type(), keys, index))))
                        .map(hasKey -> slot(
                                        StateKind.BITMAP,
                                        0,
                                        Optional.of(value),
                                        Optional.of(both(call.filter(), hasKey)))
                                .filter(slot -> fitsInBitmap(value)
                                        || slot.feeds().stream()
                                                .allMatch(feed -> feed.value().isEmpty())))
                        .toList(),
                List.of());
    }

    private Optional<Rollup.Slot> slot(StateKind kind, int size, Optional<Expr> argument, Optional<Expr> mask) {
        if (argument.isEmpty()) {
            return Optional.of(
                    new Rollup.Slot(State.ROWS.stored(), List.of(Feed.ofState(State.ROWS.stored(), index(mask)))));
        }
        Type type = argument.get().type();
        int known = values.size();
        List<Feed> feeds = new ArrayList<>();
        // Two dictionaries, or a dictionary and a query, number the same value differently.
        if (!kind.accepts(type.getDisplayName())
                || !feed(kind, size, argument.get(), mask, feeds)
                || (kind == StateKind.BITMAP
                        && !fitsInBitmap(argument.get())
                        && feeds.stream().map(Feed::stored).distinct().count() > 1)) {
            values.subList(known, values.size()).clear();
            return Optional.empty();
        }
        int storedSize = feeds.stream()
                .mapToInt(feed -> feed.stored().size())
                .filter(own -> own > 0)
                .min()
                .orElse(size);
        return Optional.of(new Rollup.Slot(
                new StoredState(
                        "", kind, List.of(new StoredColumn("", type.getTypeId().getId())), storedSize),
                feeds));
    }

    /** Adds what feeds a state with an argument's values on the rows of a mask, and returns whether that is possible. */
    private boolean feed(StateKind kind, int size, Expr argument, Optional<Expr> mask, List<Feed> feeds) {
        Expr bare = bare(kind, argument);
        if (bare instanceof Literal literal && literal.value().isNull()) {
            return true;
        }
        Optional<State> state = states.stream()
                .filter(candidate -> candidate.kind() == kind
                        && candidate.size() >= size
                        && candidate.arguments().size() == 1
                        && (routes.matches(argument, candidate.arguments().getFirst())
                                || routes.matches(bare, candidate.arguments().getFirst())))
                .max(comparingInt(State::size));
        if (state.isPresent()) {
            return feeds.add(Feed.ofState(state.get().stored(), index(mask)));
        }
        // A dimension's distinct values are counted exactly, and never by a sketch.
        if (kind != StateKind.HLL
                && routes.of(argument).from(Route.Contents.EVERYTHING).isPresent()) {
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
            if (!feed(
                    kind,
                    size,
                    branch,
                    Optional.of(both(mask, new Apply(Exprs.CASE.getName(), taken, BOOLEAN))),
                    feeds)) {
                return false;
            }
            earlier.addAll(List.of(choice.argument(when), FALSE));
        }
        return true;
    }

    /** Returns an argument without the casts that make no difference to a kind of state. */
    public static Expr bare(StateKind kind, Expr argument) {
        Expr bare = Exprs.unwiden(argument);
        if (!(bare instanceof Apply cast && cast.calls(CAST_FUNCTION_NAME))) {
            return bare;
        }
        Expr operand = cast.argument(0);
        if (operand instanceof Literal literal && literal.value().isNull()) {
            return operand;
        }
        boolean sameScale = cast.type() instanceof DecimalType to
                && operand.type() instanceof DecimalType from
                && from.getScale() == to.getScale()
                && from.getPrecision() <= to.getPrecision();
        boolean neutral = switch (kind) {
            case SUM, COUNT -> sameScale;
            case MOMENTS ->
                cast.type().equals(DOUBLE) && kind.accepts(operand.type().getDisplayName());
            case QUANTILES ->
                TypeUtils.typeHasNaN(cast.type()) && kind.accepts(operand.type().getDisplayName());
            default -> false;
        };
        return neutral ? bare(kind, operand) : bare;
    }

    private static boolean fitsInBitmap(Expr value) {
        return StateKind.fitsInBitmap(value.type().getDisplayName());
    }

    /** Returns the values of a constant double, or of a constant array of them. */
    private static Optional<List<Double>> constants(Expr expression) {
        Object value = expression instanceof Literal literal ? literal.value().getValue() : null;
        if (value instanceof Block array && !array.hasNull()) {
            return Optional.of(Doubles.asList(new Vector(DOUBLE, array).doubles()));
        }
        return value instanceof Double single ? Optional.of(List.of(single)) : Optional.empty();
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
