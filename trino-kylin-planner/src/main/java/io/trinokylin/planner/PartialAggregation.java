package io.trinokylin.planner;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.RealType.REAL;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableBiMap;
import com.google.common.collect.ImmutableMap;
import io.airlift.slice.Slices;
import io.trino.spi.block.Block;
import io.trino.spi.function.OperatorType;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.TimeType;
import io.trino.spi.type.TimeWithTimeZoneType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import io.trino.sql.ir.Array;
import io.trino.sql.ir.Coalesce;
import io.trino.sql.ir.Constant;
import io.trino.sql.ir.Expression;
import io.trino.sql.ir.IrExpressions;
import io.trino.sql.ir.IrUtils;
import io.trino.sql.ir.IsNull;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.plan.PlanNode;
import io.trinokylin.offer.Functions;
import io.trinokylin.planner.AggregationRequest.Aggregate;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Turns each aggregate of a request into partial aggregates over parts of the rows, and a final one that the engine
 * runs over their results.
 */
final class PartialAggregation {
    private static final Constant DEFAULT_ERROR = new Constant(DOUBLE, Functions.DEFAULT_ERROR);
    private static final Constant ZERO = new Constant(BIGINT, 0L);
    private static final Set<String> EXTREMES = Set.of("min", "max", "bool_and", "bool_or", "every");

    private final Planning planning;
    private final boolean exactCounts;
    private final Map<Expression, Symbol> keys = new LinkedHashMap<>();
    private final Map<Symbol, Expression> finalKeys = new LinkedHashMap<>();
    private final Map<Aggregate, Symbol> first = new LinkedHashMap<>();
    private final Map<Symbol, Symbol> values = new LinkedHashMap<>();
    private final Map<Symbol, Aggregate> second = new LinkedHashMap<>();
    private final Map<Symbol, Expression> results = new LinkedHashMap<>();

    private PartialAggregation(Planning planning, AggregationRequest request, boolean exactCounts) {
        this.planning = planning;
        this.exactCounts = exactCounts;
        request.keys().forEach((symbol, key) -> finalKeys.put(symbol, key(key)));
        request.aggregates()
                .forEach((symbol, call) -> results.put(symbol, planning.cast(inTwoStages(call), symbol.type())));
    }

    /**
     * Returns a plan that is made from a request's stages. Refuses a request with an aggregate that has no exact
     * partial form. If there is no plan with sketches for {@code approx_distinct}, it tries with exact counts.
     */
    static PlanNode make(Planning planning, AggregationRequest request, Function<PartialAggregation, PlanNode> plan) {
        try {
            return plan.apply(new PartialAggregation(planning, request, false));
        } catch (RefusedException refusal) {
            if (request.aggregates().values().stream()
                    .noneMatch(call -> call.name().equals("approx_distinct"))) {
                throw refusal;
            }
            return plan.apply(new PartialAggregation(planning, request, true));
        }
    }

    /** Returns whether the first stage groups by an aggregate's arguments, for the second to take each once. */
    static boolean groupsBy(Aggregate call) {
        return call.distinct() && !call.name().equals("count") && !isExtreme(call);
    }

    private static boolean isExtreme(Aggregate call) {
        return EXTREMES.contains(call.name()) && call.arguments().size() == 1;
    }

    Partial partial() {
        return new Partial(
                ImmutableBiMap.copyOf(keys).inverse(),
                ImmutableBiMap.copyOf(first).inverse(),
                values);
    }

    /** Returns each of the request's keys over the first stage's outputs. */
    Map<Symbol, Expression> finalKeys() {
        return finalKeys;
    }

    /** Returns the request's rows, given the first stage's. */
    PlanNode finish(PlanNode rows) {
        return finish(aggregates -> new Plans(planning).aggregate(rows, finalKeys, aggregates), finalKeys.keySet());
    }

    /** Returns the request's rows, given how to make the final aggregation and the keys that it has. */
    PlanNode finish(Function<Map<Symbol, Aggregate>, PlanNode> aggregation, Collection<Symbol> groupedBy) {
        return new Plans(planning)
                .project(
                        aggregation.apply(second),
                        ImmutableMap.<Symbol, Expression>builder()
                                .putAll(Plans.identities(groupedBy))
                                .putAll(results)
                                .buildOrThrow());
    }

    private Expression key(Expression expression) {
        return keys.computeIfAbsent(expression, planning.symbols()::newSymbol).toSymbolReference();
    }

    private Expression inTwoStages(Aggregate call) {
        if (isExtreme(call)) {
            return merge(planning.aggregate(call.name(), call.arguments(), call.filter()));
        }
        if (groupsBy(call)) {
            RefusedException.unless(
                    call.arguments().stream()
                            .allMatch(argument -> argument.type().isComparable()),
                    unmergeable(call));
            return finalResult(call.map(this::key));
        }
        return switch (call.name()) {
            case "count" -> call.distinct() ? distinctCount(call) : new Coalesce(merge(call), ZERO);
            case "count_if" ->
                new Coalesce(
                        merge(planning.aggregate(
                                "count",
                                List.of(),
                                Optional.of(call.filter()
                                        .map(filter -> IrUtils.and(
                                                filter, call.arguments().getFirst()))
                                        .orElse(call.arguments().getFirst())))),
                        ZERO);
            case "sum" -> merge(call.type().equals(REAL) ? sumOfDoubles(call) : call);
            case "avg" -> average(call);
            case "approx_distinct" ->
                exactCounts
                        ? distinctCount(call)
                        : count(sketch(
                                call,
                                call.name(),
                                call.arguments().size() > 1
                                        ? fraction(
                                                call,
                                                planning.simplify(
                                                        call.arguments().get(1)))
                                        : DEFAULT_ERROR));
            case "approx_percentile" -> percentile(call);
            case "variance", "var_samp", "var_pop", "stddev", "stddev_samp", "stddev_pop" ->
                planning.call(
                        Functions.SKETCH_SPREAD,
                        merge(sketch(call, "var_pop", DEFAULT_ERROR)),
                        new Constant(BOOLEAN, !call.name().endsWith("pop")),
                        new Constant(BOOLEAN, call.name().startsWith("stddev")));
            default -> throw new RefusedException(unmergeable(call));
        };
    }

    private static String unmergeable(Aggregate call) {
        return "its %s cannot be computed in two stages".formatted(call.name());
    }

    private Aggregate sketch(Aggregate call, String function, Expression error) {
        return planning.aggregate(
                Functions.SKETCH,
                List.of(call.arguments().getFirst(), new Constant(VARCHAR, Slices.utf8Slice(function)), error),
                call.filter());
    }

    private Expression count(Aggregate sketch) {
        return new Coalesce(planning.call(Functions.SKETCH_COUNT, merge(sketch)), ZERO);
    }

    private Expression distinctCount(Aggregate call) {
        Type type = call.arguments().getFirst().type();
        Aggregate bitmap = sketch(call, "count", DEFAULT_ERROR);
        Expression count = count(bitmap);
        if (fitsInBitmap(type)) {
            return count;
        }
        List<Expression> others = List.of(values.computeIfAbsent(
                        requireNonNull(first.get(bitmap)),
                        _ -> planning.symbols().newSymbol("unnumbered", type))
                .toSymbolReference());
        return planning.operator(
                OperatorType.ADD,
                count,
                finalResult(new Aggregate(planning.resolve("count", others), others, true, Optional.empty())));
    }

    private static boolean fitsInBitmap(Type type) {
        return type.getJavaType().isPrimitive()
                && !(type instanceof TimestampWithTimeZoneType
                        || type instanceof TimeWithTimeZoneType
                        || type instanceof TimeType
                        || type.getDisplayName().startsWith("interval"));
    }

    private Expression percentile(Aggregate call) {
        RefusedException.unless(call.arguments().size() == 2, unmergeable(call));
        Expression digest = merge(sketch(call, call.name(), DEFAULT_ERROR));
        UnaryOperator<Expression> at =
                fraction -> planning.call(Functions.SKETCH_PERCENTILE, digest, fraction(call, fraction));
        Expression asked = planning.simplify(call.arguments().get(1));
        if (!(asked instanceof Constant constant && constant.value() instanceof Block fractions)) {
            return at.apply(asked);
        }
        Expression all = new Array(
                DOUBLE,
                IntStream.range(0, fractions.getPositionCount())
                        .mapToObj(index ->
                                at.apply(new Constant(DOUBLE, TypeUtils.readNativeValue(DOUBLE, fractions, index))))
                        .toList());
        return IrExpressions.ifExpression(new IsNull(digest), IrExpressions.constantNull(all.type()), all);
    }

    private static Expression fraction(Aggregate call, Expression simplified) {
        RefusedException.unless(
                simplified instanceof Constant constant
                        && constant.value() instanceof Double fraction
                        && fraction >= 0
                        && fraction <= 1,
                unmergeable(call));
        return simplified;
    }

    private Expression average(Aggregate call) {
        Expression count = merge(planning.aggregate("count", call.arguments(), call.filter()));
        if (call.type() instanceof DecimalType) {
            return planning.call(
                    Functions.DECIMAL_AVERAGE,
                    merge(planning.aggregate("sum", call.arguments(), call.filter())),
                    count);
        }
        RefusedException.unless(call.type().equals(DOUBLE) || call.type().equals(REAL), unmergeable(call));
        return planning.operator(OperatorType.DIVIDE, merge(sumOfDoubles(call)), planning.cast(count, DOUBLE));
    }

    /** Trino itself adds up doubles for an average of integers, and for a sum of reals. */
    private Aggregate sumOfDoubles(Aggregate call) {
        return planning.aggregate("sum", List.of(planning.cast(call.arguments().getFirst(), DOUBLE)), call.filter());
    }

    private Expression merge(Aggregate part) {
        Symbol state = first.computeIfAbsent(part, _ -> planning.symbols().newSymbol("part", part.type()));
        return finalResult(Partial.merge(planning, part, state.toSymbolReference()));
    }

    private Expression finalResult(Aggregate call) {
        Symbol symbol = planning.symbols().newSymbol("whole", call.type());
        second.put(symbol, call);
        return symbol.toSymbolReference();
    }
}
