package io.trinokylin.planner;

import io.trino.Session;
import io.trino.metadata.Metadata;
import io.trino.sql.PlannerContext;
import io.trino.sql.ir.Expression;
import io.trino.sql.ir.Reference;
import io.trino.sql.planner.PlanNodeIdAllocator;
import io.trino.sql.planner.SymbolAllocator;
import io.trino.sql.planner.iterative.rule.CanonicalizeExpressionRewriter;
import io.trino.sql.planner.iterative.rule.SimplifyExpressions;
import io.trino.sql.planner.iterative.rule.UnwrapCastInComparison;

/** What rewriting one query's plan needs. The session is the one that offers are made in. */
record Planning(PlannerContext context, Session session, SymbolAllocator symbols, PlanNodeIdAllocator ids) {
    private static final int MAX_ROUNDS = 4;

    Metadata metadata() {
        return context.getMetadata();
    }

    /** Brings an expression to the form that Trino's own optimizers would. */
    Expression simplify(Expression expression) {
        Expression current = expression;
        for (int round = 0; round < MAX_ROUNDS && !(current instanceof Reference); round++) {
            Expression folded = SimplifyExpressions.rewrite(
                    current, session, metadata(), symbols, context.getExpressionOptimizer());
            current = CanonicalizeExpressionRewriter.rewrite(
                    UnwrapCastInComparison.unwrapCasts(session, context, symbols, folded), context);
            if (current.equals(folded)) {
                break;
            }
        }
        return current;
    }
}
