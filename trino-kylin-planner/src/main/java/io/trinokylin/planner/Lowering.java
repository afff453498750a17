package io.trinokylin.planner;

import io.trino.sql.ir.Bind;
import io.trino.sql.ir.Case;
import io.trino.sql.ir.Expression;
import io.trino.sql.ir.ExpressionRewriter;
import io.trino.sql.ir.ExpressionTreeRewriter;
import io.trino.sql.ir.Lambda;
import io.trino.sql.ir.Let;
import io.trino.sql.ir.Match;
import io.trino.sql.ir.WhenClause;
import io.trino.sql.planner.ExpressionSymbolInliner;
import io.trino.sql.planner.Symbol;
import java.util.List;

/** Rewrites the forms that bind a value to a name, which connectors cannot take, into ones that repeat the value. */
final class Lowering extends ExpressionRewriter<Boolean> {
    private Lowering() {}

    static Expression lower(Expression expression) {
        return ExpressionTreeRewriter.rewriteWith(new Lowering(), expression, true);
    }

    @Override
    public Expression rewriteLet(Let let, Boolean context, ExpressionTreeRewriter<Boolean> rewriter) {
        return bind(let.name(), lower(let.value()), lower(let.body()));
    }

    @Override
    public Expression rewriteMatch(Match match, Boolean context, ExpressionTreeRewriter<Boolean> rewriter) {
        Expression operand = lower(match.operand());
        return new Case(
                match.clauses().stream()
                        .map(clause -> {
                            List<Symbol> parameters = clause.lambda().arguments();
                            List<Expression> captured =
                                    clause.predicate() instanceof Bind bind ? bind.values() : List.of();
                            Expression condition = lower(clause.lambda().body());
                            for (int index = 0; index < parameters.size(); index++) {
                                condition = bind(
                                        parameters.get(index),
                                        index < captured.size() ? lower(captured.get(index)) : operand,
                                        condition);
                            }
                            return new WhenClause(condition, lower(clause.result()));
                        })
                        .toList(),
                lower(match.defaultValue()));
    }

    @Override
    public Expression rewriteLambda(Lambda lambda, Boolean context, ExpressionTreeRewriter<Boolean> rewriter) {
        throw new RefusedException("it has a lambda or TRY");
    }

    private static Expression bind(Symbol name, Expression value, Expression body) {
        return Relation.checked(ExpressionSymbolInliner.inlineSymbols(
                symbol -> symbol.equals(name) ? value : symbol.toSymbolReference(), body));
    }
}
