package io.trinokylin.plugin.match;

import static io.trino.spi.expression.StandardFunctions.CAST_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.EQUAL_OPERATOR_FUNCTION_NAME;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.DateType.DATE;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.RealType.REAL;
import static io.trino.spi.type.TypeUtils.readNativeValue;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Comparator.comparingInt;

import com.google.common.collect.Streams;
import com.google.common.primitives.Doubles;
import com.google.errorprone.annotations.FormatMethod;
import io.trino.spi.block.Block;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import io.trinokylin.offer.Functions;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.expr.Expr.Apply;
import io.trinokylin.plugin.expr.Expr.Literal;
import io.trinokylin.plugin.expr.Exprs;
import io.trinokylin.plugin.expr.Failures;
import io.trinokylin.plugin.function.IntersectCount;
import io.trinokylin.plugin.query.Aggregation.Aggregate;
import io.trinokylin.plugin.query.NoMatch;
import io.trinokylin.plugin.scan.Arithmetic;
import io.trinokylin.plugin.vector.Types;
import io.trinokylin.plugin.vector.Vector;
import io.trinokylin.store.measure.MeasureFunction;
import io.trinokylin.store.measure.StateKind;
import io.trinokylin.store.model.State;
import io.trinokylin.store.model.StoredColumn;
import io.trinokylin.store.model.StoredState;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Works out all the ways in which a query's aggregates follow from a cube's states and dimensions. */
public final class MeasureMatcher {

    /**
     * The KLL sketches of format 1 are as good as Trino's own estimates between these fractions, and far worse beyond
     * them.
     */
    private static final double LEAST_QUANTILE = 0.05;

    private static final double GREATEST_QUANTILE = 0.95;

    /**
     * What may fill a slot.
     *
     * @param values whether values that are computed from dimensions may
     */
    private record Sources(List<State> states, boolean values) {}

    private final List<State> states;
    private final Routes routes;
    private final boolean approximateDistinct;

    /**
     * Creates a matcher that may use the given states and, if it is allowed to, a sketch for {@code count(DISTINCT)}.
     */
    public MeasureMatcher(List<State> states, Routes routes, boolean approximateDistinct) {
        this.states = states;
        this.routes = routes;
        this.approximateDistinct = approximateDistinct;
    }

    /**
     * Returns the ways to compute an aggregate, the best first. There is at least one, though the cube may lack the
     * dimensions of its masks.
     */
    public List<Derivation> match(Aggregate call) throws NoMatch {
        List<Expr> arguments = call.arguments();
        if (call.function().equals("count_if")) {
            return match(new Aggregate("count", List.of(), false, Optional.empty(), call.type())
                    .where(call.filter())
                    .where(Optional.of(arguments.getFirst())));
        }
        if (call.function().equals(Functions.SKETCH)) {
            return require(
                    sketch(call),
                    "it has no measure that gives %s to merge with other rows. Add it to the cube's measures",
                    call.whole());
        }
        MeasureFunction function = MeasureFunction.of(call.function(), call.distinct())
                .orElseThrow(() -> new NoMatch(NoMatch.Stage.COLUMNS, "no cube can hold %s", call));
        Stream<Derivation> ways = switch (function) {
            case APPROX_DISTINCT ->
                registerBits(arguments.stream().skip(1).findFirst()).stream()
                        .boxed()
                        .flatMap(bits -> Stream.concat(
                                derive(function, call, bits), derive(MeasureFunction.COUNT_DISTINCT, call, 0)));
            case COUNT_DISTINCT ->
                Streams.concat(
                        derive(function, call, 0),
                        beforeInjectiveCast(call).stream().flatMap(spelling -> derive(function, spelling, 0)),
                        approximateDistinct ? derive(MeasureFunction.APPROX_DISTINCT, call, 0) : Stream.empty());
            case APPROX_PERCENTILE -> percentile(call).stream();
            case INTERSECT_COUNT -> intersections(call);
            case SUM, AVG ->
                Stream.concat(Stream.of(call), beforeCastToDouble(call).stream())
                        .flatMap(spelling -> derive(function, spelling, 0));
            default -> arguments.size() > 1 ? Stream.empty() : derive(function, call, 0);
        };
        return require(ways, "it has no measure that gives %s. Add it to the cube's measures", call);
    }

    /**
     * Matches {@code SELECT key, sum(value) ... GROUP BY key}, or a count, with the stored top-N lists that are long
     * enough, the longest first.
     */
    List<Derivation> matchTop(Expr key, Aggregate sum, int limit) throws NoMatch {
        List<Derivation> ways = states.stream()
                .filter(state -> state.kind() == StateKind.TOP
                        && state.size() >= limit
                        && summand(sum)
                                .filter(value ->
                                        routes.matches(value, state.arguments().get(0)))
                                .isPresent()
                        && routes.matches(key, state.arguments().get(1)))
                .sorted(comparingInt(State::size).reversed())
                .map(State::stored)
                .map(state -> new Derivation(
                        MeasureFunction.TOP_N,
                        sum.type(),
                        List.of(new Derivation.Slot(state, state, Inputs.of(Inputs.Input.of(state, sum.filter())))),
                        List.of()))
                .toList();
        if (ways.isEmpty()) {
            throw new NoMatch(NoMatch.Stage.JOINS, "it has no top_n of %s by %s with %d or more keys", sum, key, limit);
        }
        return ways;
    }

    /** Returns what an aggregate adds up, in the form that a top_n measure has for it. */
    public static Optional<Expr> summand(Aggregate call) {
        Optional<Expr> argument = call.arguments().stream().findFirst();
        if (call.distinct() || !call.function().equals("count")) {
            return argument.filter(_ -> !call.distinct() && call.function().equals("sum"));
        }
        return Optional.of(argument.filter(value ->
                        !(value instanceof Literal literal) || literal.value().isNull())
                .map(value -> Exprs.cast(Exprs.not(Exprs.isNull(value)), BIGINT))
                .orElse(Literal.of(BIGINT, 1L)));
    }

    @FormatMethod
    private List<Derivation> require(Stream<Derivation> candidates, String reason, Object... arguments) throws NoMatch {
        List<Derivation> ways = candidates
                .filter(way -> way.inputs().from(Available.anything(routes)).isPresent())
                .toList();
        if (ways.isEmpty()) {
            throw new NoMatch(NoMatch.Stage.COLUMNS, reason, arguments);
        }
        return ways;
    }

    private Stream<Derivation> derive(MeasureFunction function, Aggregate call, int size) {
        Optional<Expr> argument = call.arguments().stream().findFirst();
        return sources(function, argument)
                .map(sources -> new Derivation(
                        function,
                        call.type(),
                        function.kinds().stream()
                                .map(kind -> slot(kind, size, argument, call.filter(), sources))
                                .toList(),
                        List.of()));
    }

    /**
     * Two dictionaries, or a dictionary and a query, number the same value differently. So a bitmap of such values
     * takes from only one of them.
     */
    private Stream<Sources> sources(MeasureFunction function, Optional<Expr> argument) {
        if (function.kinds().getFirst() != StateKind.BITMAP
                || argument.filter(MeasureMatcher::fitsInBitmap).isPresent()) {
            return Stream.of(new Sources(states, true));
        }
        return Stream.concat(
                states.stream()
                        .filter(state -> state.encoded().isPresent())
                        .map(state -> new Sources(List.of(state), false)),
                function == MeasureFunction.INTERSECT_COUNT ? Stream.empty() : Stream.of(new Sources(List.of(), true)));
    }

    private Optional<Derivation> percentile(Aggregate call) {
        return constants(call.arguments().getLast())
                .filter(fractions -> call.arguments().size() == 2
                        && fractions.stream().allMatch(fraction -> fraction >= 0 && fraction <= 1))
                .map(fractions -> {
                    boolean central = fractions.stream()
                            .allMatch(fraction -> fraction >= LEAST_QUANTILE && fraction <= GREATEST_QUANTILE);
                    List<State> usable = states.stream()
                            .filter(state -> state.kind() == StateKind.DIGEST)
                            .flatMap(state -> central
                                    ? Stream.of(state, new State(StateKind.QUANTILES, state.arguments(), 0))
                                    : Stream.of(state))
                            .toList();
                    return new Derivation(
                            MeasureFunction.APPROX_PERCENTILE,
                            call.type(),
                            List.of(slot(
                                    StateKind.DIGEST,
                                    0,
                                    call.arguments().stream().findFirst(),
                                    call.filter(),
                                    new Sources(usable, true))),
                            fractions);
                });
    }

    /**
     * Matches a state that the engine will merge with others. A bitmap of text must hold the numbers of a dictionary,
     * which the engine is given too.
     */
    private Stream<Derivation> sketch(Aggregate call) {
        String name = call.arguments().get(1).toString();
        OptionalInt bits = registerBits(Optional.of(call.arguments().get(2)));
        return MeasureFunction.of(name, name.equals("count")).stream()
                .filter(_ -> bits.isPresent())
                .flatMap(function ->
                        derive(function, call, function == MeasureFunction.APPROX_DISTINCT ? bits.getAsInt() : 0))
                .filter(way -> way.function() != MeasureFunction.COUNT_DISTINCT
                        || fitsInBitmap(call.arguments().getFirst())
                        || way.inputs().from(Available.anything(routes)).orElse(List.of()).stream()
                                .allMatch(input -> input.value().isEmpty()));
    }

    private static OptionalInt registerBits(Optional<Expr> error) {
        if (error.isEmpty()) {
            return MeasureFunction.registerBits(Functions.DEFAULT_ERROR);
        }
        return constants(error.get())
                .map(values -> MeasureFunction.registerBits(values.getFirst()))
                .orElse(OptionalInt.empty());
    }

    /** A sum of integers or reals that were cast to double is the stored sum, with less rounding. */
    private static Optional<Aggregate> beforeCastToDouble(Aggregate call) {
        return call.arguments().getFirst() instanceof Apply cast
                        && cast.calls(CAST_FUNCTION_NAME)
                        && cast.type().equals(DOUBLE)
                        && (Types.isInteger(cast.argument(0).type())
                                || cast.argument(0).type().equals(REAL))
                ? Optional.of(new Aggregate(call.function(), cast.arguments(), false, call.filter(), call.type()))
                : Optional.empty();
    }

    /** Values stay distinct through a cast that keeps every digit. */
    private static Optional<Aggregate> beforeInjectiveCast(Aggregate call) {
        if (!(call.arguments().getFirst() instanceof Apply cast && cast.calls(CAST_FUNCTION_NAME))) {
            return Optional.empty();
        }
        Type from = cast.argument(0).type();
        boolean injective = cast.type().equals(VARCHAR)
                ? Types.isExact(from) || from.equals(DATE)
                : Types.isExact(from)
                        && Arithmetic.isWidening(cast)
                        && !Failures.mayFail(cast)
                        && !(from.equals(BIGINT) && cast.type().equals(DOUBLE));
        return Optional.of(
                        new Aggregate(call.function(), cast.arguments(), call.distinct(), call.filter(), call.type()))
                .filter(_ -> injective);
    }

    /** Takes one bitmap for each key, from the rows that have it. */
    private Stream<Derivation> intersections(Aggregate call) {
        Optional<Expr> value = Optional.of(call.arguments().get(0));
        Expr key = call.arguments().get(1);
        if (!(call.arguments().get(2) instanceof Literal literal
                        && literal.value().getValue() instanceof Block keys)
                || keys.getPositionCount() > IntersectCount.MAX_KEYS) {
            return Stream.empty();
        }
        List<Expr> masks = IntStream.range(0, keys.getPositionCount())
                .mapToObj(index -> call.where(Optional.of(Exprs.call(
                                EQUAL_OPERATOR_FUNCTION_NAME,
                                BOOLEAN,
                                key,
                                Literal.of(key.type(), readNativeValue(key.type(), keys, index)))))
                        .filter()
                        .orElseThrow())
                .toList();
        return sources(MeasureFunction.INTERSECT_COUNT, value)
                .map(sources -> new Derivation(
                        MeasureFunction.INTERSECT_COUNT,
                        BIGINT,
                        masks.stream()
                                .map(mask -> slot(StateKind.BITMAP, 0, value, Optional.of(mask), sources))
                                .toList(),
                        List.of()));
    }

    private Derivation.Slot slot(
            StateKind kind, int size, Optional<Expr> argument, Optional<Expr> mask, Sources sources) {
        RowSelection rows = RowSelection.of(routes, mask);
        if (argument.isEmpty()) {
            return new Derivation.Slot(mask, State.ROWS.stored(), SlotMatcher.count(rows));
        }
        Type type = argument.get().type();
        Inputs inputs = kind.accepts(type.getDisplayName())
                ? new SlotMatcher(routes, kind, size, sources.states(), sources.values()).of(argument.get(), rows)
                : Inputs.NONE;
        // A union of HyperLogLogs drops to the precision of the coarsest that it meets.
        int finest = inputs.from(Available.anything(routes)).orElse(List.of()).stream()
                .mapToInt(input -> input.stored().size())
                .max()
                .orElse(0);
        StoredState state = new StoredState(
                "",
                kind,
                List.of(new StoredColumn("", type.getTypeId().getId())),
                kind == StateKind.HLL ? Math.max(4, Math.max(size, finest)) : 0);
        return new Derivation.Slot(List.of(state, size, argument, mask, sources), state, inputs);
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
            case DIGEST ->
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
}
