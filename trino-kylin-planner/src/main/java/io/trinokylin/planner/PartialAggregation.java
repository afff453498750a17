package io.trinokylin.planner;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.RealType.REAL;
import static io.trino.spi.type.VarcharType.VARCHAR;

import com.google.common.collect.ImmutableBiMap;
import com.google.common.collect.Maps;
import io.airlift.slice.Slices;
import io.trino.spi.function.OperatorType;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.MapType;
import io.trino.spi.type.TimeType;
import io.trino.spi.type.TimeWithTimeZoneType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import io.trino.sql.ir.Call;
import io.trino.sql.ir.Coalesce;
import io.trino.sql.ir.Constant;
import io.trino.sql.ir.Expression;
import io.trino.sql.ir.IrExpressions;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.plan.PlanNode;
import io.trinokylin.offer.Functions;
import io.trinokylin.planner.AggregationRequest.Aggregate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Turns each aggregate of a request into partial aggregates over parts of the rows, and a final one that the engine
 * runs over their results.
 */
final class PartialAggregation {
    private static final Constant DEFAULT_ERROR = new Constant(DOUBLE, Functions.DEFAULT_ERROR);
    private static final String UNMERGEABLE = "an aggregate cannot be computed in two stages";

    private final Planning planning;
    private final Predicate<Expression> early;
    private final boolean withBitmaps;
    private final Map<Aggregate, Symbol> unnumbered = new LinkedHashMap<>();
    private final Map<Aggregate, Symbol> first = new LinkedHashMap<>();
    private final Map<Symbol, Aggregate> second = new LinkedHashMap<>();
    private final Map<Symbol, Expression> results = new LinkedHashMap<>();
    private final List<Expression> carried = new ArrayList<>();

    /**
     * Refuses a request with an aggregate that has no exact partial form.
     *
     * @param early whether the first stage can compute an expression
     * @param withBitmaps whether every distinct count goes through an exact bitmap, which for text takes a dictionary
     */
    PartialAggregation(
            Planning planning, AggregationRequest request, Predicate<Expression> early, boolean withBitmaps) {
        this.withBitmaps = withBitmaps;
        this.planning = planning;
        this.early = early;
        request.keys().keySet().forEach(key -> results.put(key, key.toSymbolReference()));
        request.aggregates().forEach((symbol, call) -> results.put(symbol, cast(inTwoStages(call), symbol.type())));
    }

    Map<Symbol, Aggregate> partial() {
        return ImmutableBiMap.copyOf(first).inverse();
    }

    /**
     * Returns the partial aggregates that need a dictionary. Each has a further key of the first stage, for the values
     * that are not in it.
     */
    Map<Aggregate, Symbol> unnumbered() {
        return unnumbered;
    }

    private static boolean fitsInBitmap(Type type) {
        return type.getJavaType().isPrimitive()
                && !(type instanceof TimestampWithTimeZoneType
                        || type instanceof TimeWithTimeZoneType
                        || type instanceof TimeType
                        || type.getDisplayName().startsWith("interval"));
    }

    private Expression distinctCount(Aggregate call) {
        Expression value = call.arguments().getFirst();
        Aggregate bitmap = aggregate(
                Functions.SKETCH,
                List.of(value, new Constant(VARCHAR, Slices.utf8Slice("count")), DEFAULT_ERROR),
                call.filter());
        Expression count = new Coalesce(
                scalar(Functions.SKETCH_COUNT, merge(Functions.SKETCH_MERGE, bitmap)), new Constant(BIGINT, 0L));
        if (fitsInBitmap(value.type())) {
            return count;
        }
        List<Expression> unknown = List.of(unnumbered
                .computeIfAbsent(bitmap, _ -> planning.symbols().newSymbol("unnumbered", value.type()))
                .toSymbolReference());
        return new Call(
                planning.metadata().resolveOperator(OperatorType.ADD, List.of(BIGINT, BIGINT)),
                List.of(
                        count,
                        finalResult(
                                new Aggregate(planning.resolve("count", unknown), unknown, true, Optional.empty()))));
    }

    /** Returns what the second stage aggregates by itself. The first must group by its columns. */
    List<Expression> carried() {
        return carried;
    }

    PlanNode finish(PlanNode rows, Map<Symbol, Expression> keys) {
        Plans plans = new Plans(planning);
        return plans.project(plans.aggregate(rows, keys, second), results);
    }

    private Expression inTwoStages(Aggregate call) {
        String name = call.function().name().functionName();
        boolean extreme = Set.of("min", "max", "bool_and", "bool_or", "every").contains(name)
                && call.arguments().size() == 1;
        boolean computable = call.expressions().allMatch(early);
        if (extreme && computable) {
            return merge(name, call);
        }
        if (computable && withBitmaps && name.equals(call.distinct() ? "count" : "approx_distinct")) {
            return distinctCount(call);
        }
        if (computable
                && (call.distinct()
                        ? name.equals("count")
                                && fitsInBitmap(call.arguments().getFirst().type())
                        : name.equals("approx_distinct"))) {
            return new Coalesce(
                    scalar(
                            Functions.SKETCH_COUNT,
                            mergedSketch(
                                    call,
                                    call.arguments().size() > 1
                                            ? constant(call.arguments().get(1))
                                            : DEFAULT_ERROR)),
                    new Constant(BIGINT, 0L));
        }
        if (extreme || call.distinct()) {
            call.expressions().forEach(carried::add);
            return finalResult(call);
        }
        RefusedException.unless(computable, "an aggregate reads a table that is joined afterwards");
        return switch (name) {
            case "count", "count_if" -> new Coalesce(merge("sum", call), new Constant(BIGINT, 0L));
            case "sum" ->
                merge("sum", call.function().signature().getReturnType().equals(REAL) ? sumOfDoubles(call) : call);
            case "avg" -> average(call);
            case Functions.SKETCH -> merge(Functions.SKETCH_MERGE, call);
            case "approx_percentile" -> {
                RefusedException.unless(call.arguments().size() == 2, UNMERGEABLE);
                yield scalar(
                        Functions.SKETCH_PERCENTILE,
                        mergedSketch(call, DEFAULT_ERROR),
                        constant(call.arguments().get(1)));
            }
            default -> throw new RefusedException(UNMERGEABLE);
        };
    }

    private Expression mergedSketch(Aggregate call, Expression error) {
        Constant function =
                new Constant(VARCHAR, Slices.utf8Slice(call.function().name().functionName()));
        return merge(
                Functions.SKETCH_MERGE,
                aggregate(Functions.SKETCH, List.of(call.arguments().getFirst(), function, error), call.filter()));
    }

    private Expression constant(Expression expression) {
        Expression simple = planning.simplify(expression);
        RefusedException.unless(
                simple instanceof Constant constant
                        && constant.value() instanceof Double fraction
                        && fraction >= 0
                        && fraction <= 1,
                UNMERGEABLE);
        return simple;
    }

    private Expression scalar(String function, Expression... arguments) {
        return IrExpressions.call(planning.resolve(function, List.of(arguments)), arguments);
    }

    private Expression average(Aggregate call) {
        Type type = call.function().signature().getReturnType();
        Expression count = merge("sum", aggregate("count", call.arguments(), call.filter()));
        if (type instanceof DecimalType) {
            return scalar(
                    Functions.DECIMAL_AVERAGE, merge("sum", aggregate("sum", call.arguments(), call.filter())), count);
        }
        RefusedException.unless(type.equals(DOUBLE) || type.equals(REAL), UNMERGEABLE);
        return new Call(
                planning.metadata().resolveOperator(OperatorType.DIVIDE, List.of(DOUBLE, DOUBLE)),
                List.of(merge("sum", sumOfDoubles(call)), cast(count, DOUBLE)));
    }

    /** Trino itself adds up doubles for an average of integers, and for a sum of reals. */
    private Aggregate sumOfDoubles(Aggregate call) {
        return aggregate("sum", List.of(cast(call.arguments().getFirst(), DOUBLE)), call.filter());
    }

    private Expression merge(String function, Aggregate part) {
        Symbol partial = first.computeIfAbsent(
                part,
                _ -> planning.symbols()
                        .newSymbol("part", part.function().signature().getReturnType()));
        return finalResult(aggregate(function, List.of(partial.toSymbolReference()), Optional.empty()));
    }

    private Expression finalResult(Aggregate call) {
        Symbol symbol = planning.symbols()
                .newSymbol("whole", call.function().signature().getReturnType());
        second.put(symbol, call);
        return symbol.toSymbolReference();
    }

    private Aggregate aggregate(String function, List<Expression> arguments, Optional<Expression> filter) {
        return new Aggregate(planning.resolve(function, arguments), arguments, false, filter);
    }

    private Expression cast(Expression value, Type type) {
        return value.type().equals(type)
                ? value
                : IrExpressions.cast(planning.context().getTypeManager(), value, type);
    }

    /**
     * Returns the columns that some expressions read, as group keys. Grouping must not merge values that the
     * expressions could tell apart.
     */
    static Map<Symbol, Expression> keysOf(Stream<Symbol> columns) {
        Map<Symbol, Expression> keys = Maps.toMap(columns.iterator(), Symbol::toSymbolReference);
        RefusedException.unless(
                keys.keySet().stream().allMatch(key -> key.type().isComparable() && !differWhenEqual(key.type())),
                "it would have to group by floating-point numbers, maps or times with a zone");
        return keys;
    }

    static boolean differWhenEqual(Type type) {
        return TypeUtils.typeHasNaN(type)
                || type instanceof TimestampWithTimeZoneType
                || type instanceof TimeWithTimeZoneType
                || type instanceof MapType
                || type.getTypeParameters().stream().anyMatch(PartialAggregation::differWhenEqual);
    }
}
