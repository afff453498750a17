package io.trinokylin.planner;

import com.google.common.collect.ImmutableBiMap;
import io.trino.sql.ir.Call;
import io.trino.sql.ir.Expression;
import io.trino.sql.ir.ExpressionRewriter;
import io.trino.sql.ir.ExpressionTreeRewriter;
import io.trino.sql.ir.IrExpressions;
import io.trino.sql.ir.Reference;
import io.trino.sql.planner.Symbol;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Collects the keys of an aggregation that is moved below a join, from the expressions that stay above it. The parts
 * that read only the aggregated side become keys, so a join on {@code CAST(ts AS date)} needs days and not every
 * instant.
 */
final class ComputedKeys extends ExpressionRewriter<Boolean> {
    private final Planning planning;
    private final Cut.Side side;
    private final boolean computes;
    private final Map<Expression, Symbol> keys = new LinkedHashMap<>();

    /** Creates keys that are expressions or, unless it computes, only columns. */
    ComputedKeys(Planning planning, Cut.Side side, boolean computes) {
        this.planning = planning;
        this.side = side;
        this.computes = computes;
    }

    /** Returns an expression over the keys. */
    Expression rewrite(Expression expression) {
        return ExpressionTreeRewriter.rewriteWith(this, expression, true);
    }

    /** Returns an expression over the keys, for a use to which equal values are the same. */
    Expression rewriteCompared(Expression expression) {
        return canBeKey(expression) ? key(expression) : rewrite(expression);
    }

    Map<Symbol, Expression> keys() {
        return ImmutableBiMap.copyOf(keys).inverse();
    }

    boolean computedAny() {
        return !keys.keySet().stream().allMatch(Reference.class::isInstance);
    }

    private boolean canBeKey(Expression expression) {
        return (computes || expression instanceof Reference)
                && expression.type().isComparable()
                && Expressions.readsAny(expression, side.symbols())
                && Expressions.readsOnly(expression, side.symbols())
                && (!side.optional() || Expressions.isNullOnNullRow(planning, expression));
    }

    private Expression key(Expression expression) {
        return keys.computeIfAbsent(expression, planning.symbols()::newSymbol).toSymbolReference();
    }

    @Override
    protected @Nullable Expression rewriteExpression(
            Expression expression, Boolean context, ExpressionTreeRewriter<Boolean> rewriter) {
        if (canBeKey(expression) && !Expressions.differWhenEqual(expression.type())) {
            return key(expression);
        }
        if (expression instanceof Call call
                && call.arguments().size() == 2
                && IrExpressions.matchComparison(call) != null) {
            return new Call(
                    call.function(),
                    call.arguments().stream().map(this::rewriteCompared).toList());
        }
        RefusedException.unless(
                !(expression instanceof Reference && Expressions.readsAny(expression, side.symbols())),
                "it would have to group by floating-point numbers, maps or times with a zone");
        return null;
    }
}
