package io.trinokylin.planner;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.DoubleType.DOUBLE;

import com.google.common.collect.ImmutableBiMap;
import io.trino.metadata.GlobalFunctionCatalog;
import io.trino.spi.function.OperatorType;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Decimals;
import io.trino.sql.ir.Booleans;
import io.trino.sql.ir.Call;
import io.trino.sql.ir.Case;
import io.trino.sql.ir.Cast;
import io.trino.sql.ir.Constant;
import io.trino.sql.ir.Expression;
import io.trino.sql.ir.IrExpressions;
import io.trino.sql.ir.IrUtils;
import io.trino.sql.ir.IsNull;
import io.trino.sql.ir.WhenClause;
import io.trino.sql.planner.Symbol;
import io.trinokylin.offer.Functions;
import io.trinokylin.planner.AggregationRequest.Aggregate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Computes the states of a first stage after a join, from those of an aggregation that is moved below it. A joined row
 * stands for as many rows as its group has, so a sum of the other side's column is that column times the group's count.
 */
final class JoinedStates {
    private static final Constant ONE = new Constant(BIGINT, 1L);
    private static final Constant ZERO = new Constant(BIGINT, 0L);

    private final Planning planning;
    private final Cut.Side side;
    private final ComputedKeys keys;
    private final Map<Aggregate, Symbol> below = new LinkedHashMap<>();
    private final Map<Symbol, Symbol> valuesBelow = new LinkedHashMap<>();

    JoinedStates(Planning planning, Cut.Side side, ComputedKeys keys) {
        this.planning = planning;
        this.side = side;
        this.keys = keys;
    }

    Map<Symbol, Aggregate> below() {
        return ImmutableBiMap.copyOf(below).inverse();
    }

    Map<Symbol, Symbol> valuesBelow() {
        return valuesBelow;
    }

    /** Returns a call's state on a joined row. A sketch has none unless it can be made below the join. */
    Optional<Expression> state(Aggregate call) {
        if (!call.name().equals(Functions.SKETCH)) {
            return Optional.of(filtered(call, this::unfiltered));
        }
        return sketchBelow(call).map(sketch -> filtered(sketch, this::fromBelow));
    }

    /** Returns the symbol below the join of a sketch that has a {@link #state}. */
    Optional<Symbol> source(Aggregate call) {
        return sketchBelow(call).map(sketch -> Symbol.from(fromBelow(sketch.where(filters(sketch, true)))));
    }

    /** Returns the {@link Partial#values} column of a distinct count. */
    Expression values(Aggregate call) {
        return sketchBelow(call)
                .map(sketch -> filtered(
                        sketch,
                        inner -> valuesBelow
                                .computeIfAbsent(
                                        Symbol.from(fromBelow(inner)),
                                        _ -> planning.symbols()
                                                .newSymbol(
                                                        "unnumbered",
                                                        call.arguments()
                                                                .getFirst()
                                                                .type()))
                                .toSymbolReference()))
                .orElseGet(() -> keys.rewriteCompared(call.filteredArgument()));
    }

    /** A CASE of one result is a filter. */
    private Optional<Aggregate> sketchBelow(Aggregate call) {
        Expression argument = call.arguments().getFirst();
        if (isBelow(argument)) {
            return Optional.of(call).filter(_ -> !side.optional() || skipsNullRow(call.where(filters(call, true))));
        }
        if (argument instanceof Case choice
                && choice.whenClauses().size() == 1
                && IrExpressions.isConstantNull(planning.simplify(choice.defaultValue()))) {
            WhenClause only = choice.whenClauses().getFirst();
            return sketchBelow(call.of(only.getResult())
                    .where(Stream.concat(call.filter().stream(), Stream.of(only.getOperand()))
                            .toList()));
        }
        return Optional.empty();
    }

    private boolean isBelow(Expression expression) {
        return Expressions.readsOnly(expression, side.symbols());
    }

    private List<Expression> filters(Aggregate call, boolean wantedBelow) {
        return Expressions.conjuncts(call.filter().stream().toList()).stream()
                .filter(filter -> isBelow(filter) == wantedBelow)
                .toList();
    }

    /** Applies after the join the filters that need it, to what a call gives with the others. */
    private Expression filtered(Aggregate call, Function<Aggregate, Expression> state) {
        Expression result = state.apply(call.where(filters(call, true)));
        List<Expression> later = filters(call, false);
        return later.isEmpty() ? result : IrExpressions.ifExpression(keys.rewrite(IrUtils.and(later)), result);
    }

    private Expression fromBelow(Aggregate call) {
        return below.computeIfAbsent(call, _ -> planning.symbols().newSymbol("part", call.type()))
                .toSymbolReference();
    }

    private boolean skipsNullRow(Aggregate call) {
        return call.arguments().stream().limit(1).anyMatch(argument -> Expressions.isNullOnNullRow(planning, argument))
                || call.filter()
                        .filter(filter -> Expressions.onNullRow(planning, filter) instanceof Constant constant
                                && !constant.equals(Booleans.TRUE))
                        .isPresent();
    }

    /** Returns the state of a call whose filter reads only what is below the join. */
    private Expression unfiltered(Aggregate call) {
        if (call.arguments().stream().allMatch(this::isBelow)) {
            if (!side.optional() || skipsNullRow(call)) {
                return fromBelow(call);
            }
            Aggregate onNullRow = call.map(expression -> Expressions.onNullRow(planning, expression));
            return IrExpressions.ifExpression(
                    new IsNull(fromBelow(count(Optional.empty()))),
                    repeated(
                            onNullRow,
                            onNullRow
                                    .filter()
                                    .map(filter -> IrExpressions.ifExpression(filter, ONE))
                                    .orElse(ONE)),
                    fromBelow(call));
        }
        Expression argument = call.arguments().getFirst();
        Expression uncast = argument instanceof Cast cast ? cast.expression() : argument;
        if (uncast instanceof Case choice) {
            UnaryOperator<Expression> branch = result -> unfiltered(call.of(planning.cast(result, argument.type())));
            return new Case(
                    choice.whenClauses().stream()
                            .map(when ->
                                    new WhenClause(keys.rewrite(when.getOperand()), branch.apply(when.getResult())))
                            .toList(),
                    branch.apply(choice.defaultValue()));
        }
        return factored(call)
                .orElseGet(() -> repeated(call.of(keys.rewrite(argument)), unfiltered(count(call.filter()))));
    }

    private Aggregate count(Optional<Expression> filter) {
        return planning.aggregate("count", List.of(), filter);
    }

    /** Takes the other side's factor out of a product, if the product has no fewer digits than its sum. */
    private Optional<Expression> factored(Aggregate call) {
        if (!(call.name().equals("sum")
                && call.arguments().getFirst() instanceof Call product
                && product.function().name().equals(GlobalFunctionCatalog.builtinFunctionName(OperatorType.MULTIPLY))
                && isExact(product))) {
            return Optional.empty();
        }
        return Stream.of(product.arguments(), product.arguments().reversed())
                .filter(pair -> !Expressions.readsAny(pair.getLast(), side.symbols())
                        && Expressions.readsAny(pair.getFirst(), side.symbols()))
                .findFirst()
                .map(pair -> times(
                        unfiltered(planning.aggregate("sum", List.of(pair.getFirst()), call.filter())),
                        pair.getLast()));
    }

    private static boolean isExact(Call product) {
        if (product.type() instanceof DecimalType result
                && product.arguments().getFirst().type() instanceof DecimalType left
                && product.arguments().getLast().type() instanceof DecimalType right) {
            return result.getScale() == left.getScale() + right.getScale()
                    && result.getPrecision() >= left.getPrecision() + right.getPrecision();
        }
        return product.type().equals(BIGINT) || product.type().equals(DOUBLE);
    }

    /**
     * Returns the state of a call over a number of rows that all have one value. It leaves the filter to that number.
     */
    private Expression repeated(Aggregate call, Expression rows) {
        Expression state = switch (call.name()) {
            case "count" ->
                call.arguments().isEmpty()
                        ? rows
                        : IrExpressions.ifExpression(new IsNull(call.arguments().getFirst()), ZERO, rows);
            case "sum" -> times(planning.cast(call.arguments().getFirst(), call.type()), rows);
            default -> call.arguments().getFirst();
        };
        return IrExpressions.ifExpression(planning.operator(OperatorType.LESS_THAN, ZERO, rows), state);
    }

    private Expression times(Expression sum, Expression factor) {
        if (sum.type() instanceof DecimalType) {
            return planning.call(
                    Functions.DECIMAL_PRODUCT,
                    sum,
                    planning.cast(
                            factor,
                            DecimalType.createDecimalType(
                                    Decimals.MAX_PRECISION,
                                    factor.type() instanceof DecimalType decimal ? decimal.getScale() : 0)));
        }
        RefusedException.unless(
                sum.type().equals(BIGINT) || sum.type().equals(DOUBLE),
                "it sums intervals of a table that is joined afterwards");
        return planning.operator(OperatorType.MULTIPLY, sum, planning.cast(factor, sum.type()));
    }
}
