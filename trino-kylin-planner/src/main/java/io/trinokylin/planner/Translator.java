package io.trinokylin.planner;

import io.trino.spi.expression.Call;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.FieldDereference;
import io.trino.spi.expression.FunctionName;
import io.trino.spi.expression.Variable;
import io.trino.sql.ir.Case;
import io.trino.sql.ir.Expression;
import io.trino.sql.ir.ExpressionRewriter;
import io.trino.sql.ir.ExpressionTreeRewriter;
import io.trino.sql.ir.IrExpressions;
import io.trino.sql.planner.ConnectorExpressionTranslator;
import io.trino.sql.planner.Symbol;
import io.trinokylin.offer.Functions;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Translates expressions for a connector. A CASE, which Trino would hand over in pieces, becomes one call. */
final class Translator extends ExpressionRewriter<Boolean> {
    private static final FunctionName CASE = new FunctionName(Functions.CASE);

    private final Planning planning;
    private final Map<String, ConnectorExpression> cases = new HashMap<>();

    Translator(Planning planning) {
        this.planning = planning;
    }

    ConnectorExpression translate(Expression expression) {
        Expression withoutCases = ExpressionTreeRewriter.rewriteWith(this, Lowering.lower(expression), true);
        return restore(ConnectorExpressionTranslator.translate(planning.session(), withoutCases)
                .orElseThrow(() -> new RefusedException("Trino cannot hand one of its expressions to a connector")));
    }

    @Override
    public @Nullable Expression rewriteCase(Case choice, Boolean context, ExpressionTreeRewriter<Boolean> rewriter) {
        if (IrExpressions.matchNullIf(choice) != null) {
            return null;
        }
        Stream<Expression> parts = Stream.concat(
                choice.whenClauses().stream().flatMap(when -> Stream.of(when.getOperand(), when.getResult())),
                Stream.of(choice.defaultValue()));
        Symbol placeholder = planning.symbols().newSymbol("case", choice.type());
        cases.put(
                placeholder.name(),
                new Call(choice.type(), CASE, parts.map(this::translate).toList()));
        return placeholder.toSymbolReference();
    }

    private ConnectorExpression restore(ConnectorExpression expression) {
        return switch (expression) {
            case Variable variable -> cases.getOrDefault(variable.getName(), variable);
            case Call call ->
                new Call(
                        call.getType(),
                        call.getFunctionName(),
                        call.getArguments().stream().map(this::restore).toList());
            case FieldDereference field ->
                new FieldDereference(field.getType(), restore(field.getTarget()), field.getField());
            default -> expression;
        };
    }
}
