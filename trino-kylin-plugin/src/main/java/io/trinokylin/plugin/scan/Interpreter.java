package io.trinokylin.plugin.scan;

import static io.trino.spi.expression.StandardFunctions.COALESCE_FUNCTION_NAME;
import static java.util.Objects.requireNonNull;

import io.trino.spi.connector.ConnectorExpressionEvaluator;
import io.trino.spi.connector.ConnectorExpressionEvaluator.EvaluationResult;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.expression.Variable;
import io.trino.spi.predicate.NullableValue;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.expr.Expr.Apply;
import io.trinokylin.plugin.expr.Expr.Field;
import io.trinokylin.plugin.expr.Exprs;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/**
 * Evaluates an expression for one set of values, with Trino's own interpreter. It takes microseconds, so callers
 * remember.
 */
final class Interpreter {
    private final ConnectorExpressionEvaluator evaluator;
    private final ConnectorSession session;

    /** Gives the expression's value, or nothing if it fails. */
    interface Prepared extends Function<Map<Field, NullableValue>, Optional<NullableValue>> {}

    Interpreter(ConnectorExpressionEvaluator evaluator, ConnectorSession session) {
        this.evaluator = evaluator;
        this.session = session;
    }

    Prepared prepare(Expr expression) {
        return switch (expression) {
            case Field field -> values -> Optional.of(requireNonNull(values.get(field)));
            case Expr.Literal literal -> _ -> Optional.of(literal.value());
            case Apply apply
            when apply.calls(Exprs.CASE) ->
                prepareCase(apply.arguments().stream().map(this::prepare).toList());
            case Apply apply
            when apply.calls(COALESCE_FUNCTION_NAME) ->
                prepareCoalesce(apply.arguments().stream().map(this::prepare).toList());
            case Apply apply -> prepareCall(apply);
        };
    }

    private static Prepared prepareCoalesce(List<Prepared> operands) {
        return values -> {
            Optional<NullableValue> result = Optional.empty();
            for (Prepared operand : operands) {
                result = operand.apply(values);
                if (result.filter(NullableValue::isNull).isEmpty()) {
                    break;
                }
            }
            return result;
        };
    }

    private static Prepared prepareCase(List<Prepared> parts) {
        return values -> {
            for (int when = 0; when + 1 < parts.size(); when += 2) {
                Optional<NullableValue> condition = parts.get(when).apply(values);
                if (condition.isEmpty()) {
                    return condition;
                }
                if (Objects.equals(condition.get().getValue(), true)) {
                    return parts.get(when + 1).apply(values);
                }
            }
            return parts.getLast().apply(values);
        };
    }

    private Prepared prepareCall(Apply apply) {
        Map<String, Prepared> leaves = new HashMap<>();
        ConnectorExpressionEvaluator.Prepared call = evaluator.prepare(session, Exprs.toConnector(apply, leaf -> {
            String name = "v" + leaves.size();
            leaves.put(name, prepare(leaf));
            return new Variable(name, leaf.type());
        }));
        return values -> {
            // A CASE that fails stays unbound. The result is then known only if it does not depend on it.
            Map<String, NullableValue> bindings = new HashMap<>();
            leaves.forEach((name, leaf) -> leaf.apply(values).ifPresent(value -> bindings.put(name, value)));
            return call.tryEvaluate(bindings) instanceof EvaluationResult.Value result
                    ? Optional.of(new NullableValue(apply.type(), result.value()))
                    : Optional.empty();
        };
    }
}
