package io.trinokylin.planner;

import com.google.common.collect.ImmutableBiMap;
import io.trino.sql.ir.Expression;
import io.trino.sql.ir.ExpressionRewriter;
import io.trino.sql.ir.ExpressionTreeRewriter;
import io.trino.sql.ir.Reference;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.SymbolsExtractor;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Moves the parts of expressions that read only some tables below an aggregation of those tables, as its keys. A join
 * on {@code CAST(ts AS date)} then needs days, and not every instant.
 */
final class ComputedKeys extends ExpressionRewriter<Boolean> {
    private final Planning planning;
    private final Set<Symbol> inside;
    private final Map<Expression, Symbol> keys = new LinkedHashMap<>();

    ComputedKeys(Planning planning, Set<Symbol> inside) {
        this.planning = planning;
        this.inside = inside;
    }

    /** Returns the expression over the keys. */
    Expression rewrite(Expression expression) {
        return ExpressionTreeRewriter.rewriteWith(this, expression, true);
    }

    Map<Symbol, Expression> keys() {
        return ImmutableBiMap.copyOf(keys).inverse();
    }

    @Override
    protected @Nullable Expression rewriteExpression(
            Expression expression, Boolean context, ExpressionTreeRewriter<Boolean> rewriter) {
        Set<Symbol> read = SymbolsExtractor.extractUnique(expression);
        if (expression instanceof Reference
                || read.isEmpty()
                || !inside.containsAll(read)
                || !expression.type().isComparable()
                || PartialAggregation.differWhenEqual(expression.type())) {
            return null;
        }
        return keys.computeIfAbsent(expression, planning.symbols()::newSymbol).toSymbolReference();
    }
}
