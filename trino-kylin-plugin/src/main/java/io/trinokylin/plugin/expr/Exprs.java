package io.trinokylin.plugin.expr;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.expression.StandardFunctions.AND_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.CAST_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.COALESCE_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.EQUAL_OPERATOR_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.IS_NULL_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.NOT_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.OR_FUNCTION_NAME;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import io.trino.spi.expression.Call;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.Constant;
import io.trino.spi.expression.FieldDereference;
import io.trino.spi.expression.FunctionName;
import io.trino.spi.expression.Variable;
import io.trino.spi.type.Type;
import io.trinokylin.offer.Functions;
import io.trinokylin.plugin.expr.Expr.Apply;
import io.trinokylin.plugin.expr.Expr.Field;
import io.trinokylin.plugin.expr.Expr.Literal;
import io.trinokylin.plugin.vector.Types;
import io.trinokylin.store.time.Unit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Builds, converts and takes apart expressions. */
public final class Exprs {
    /** The add-on's call for a searched CASE: conditions and results in turn, then the default. */
    public static final FunctionName CASE = new FunctionName(Functions.CASE);

    /**
     * The add-on's filter that asks for its argument's table to be a lookup in which each fact row finds at most one
     * row.
     */
    public static final FunctionName TO_ONE = new FunctionName(Functions.TO_ONE);

    public static final Literal TRUE = Literal.of(BOOLEAN, true);
    public static final Literal FALSE = Literal.of(BOOLEAN, false);

    static final FunctionName FIELD = new FunctionName("$field");

    private static final Map<String, String> OPERATORS = ImmutableMap.<String, String>builder()
            .put("$add", "+")
            .put("$subtract", "-")
            .put("$multiply", "*")
            .put("$divide", "/")
            .put("$modulo", "%")
            .put("$equal", "=")
            .put("$not_equal", "<>")
            .put("$less_than", "<")
            .put("$less_than_or_equal", "<=")
            .put("$greater_than", ">")
            .put("$greater_than_or_equal", ">=")
            .put("$and", "AND")
            .put("$or", "OR")
            .put("$like", "LIKE")
            .buildOrThrow();

    private Exprs() {}

    /**
     * Converts what Trino offers. Lambdas and the functions of catalogs, which can be redefined, have no equivalent.
     */
    public static Optional<Expr> from(ConnectorExpression expression, Function<String, Optional<Expr>> variables) {
        return switch (expression) {
            case Variable variable -> variables.apply(variable.getName());
            case Constant constant -> Optional.of(Literal.of(constant.getType(), constant.getValue()));
            case FieldDereference dereference ->
                from(dereference.getTarget(), variables)
                        .map(row -> call(
                                FIELD, dereference.getType(), row, Literal.of(INTEGER, (long) dereference.getField())));
            case Call call
            when call.getFunctionName().getCatalogSchema().isEmpty()
                    && !call.getFunctionName().getName().equals("$engine_expression") ->
                from(call.getArguments(), variables)
                        .map(arguments -> new Apply(call.getFunctionName().getName(), arguments, call.getType()));
            default -> Optional.empty();
        };
    }

    /** Converts all of the expressions, or none. */
    public static Optional<List<Expr>> from(
            List<ConnectorExpression> expressions, Function<String, Optional<Expr>> variables) {
        List<Expr> converted = expressions.stream()
                .flatMap(expression -> from(expression, variables).stream())
                .toList();
        return converted.size() == expressions.size() ? Optional.of(converted) : Optional.empty();
    }

    /**
     * Converts back, leaving to the caller columns, and CASE and COALESCE, which the evaluator for connectors cannot
     * compute.
     */
    public static ConnectorExpression toConnector(Expr expression, Function<Expr, Variable> leaves) {
        return switch (expression) {
            case Literal literal -> new Constant(literal.value().getValue(), literal.type());
            case Apply apply
            when apply.calls(FIELD) ->
                new FieldDereference(
                        apply.type(),
                        toConnector(apply.argument(0), leaves),
                        ((Long) ((Literal) apply.argument(1)).value().getValue()).intValue());
            case Apply apply
            when !apply.calls(CASE) && !apply.calls(COALESCE_FUNCTION_NAME) ->
                new Call(
                        apply.type(),
                        new FunctionName(apply.function()),
                        apply.arguments().stream()
                                .map(argument -> toConnector(argument, leaves))
                                .toList());
            default -> leaves.apply(expression);
        };
    }

    public static Apply call(FunctionName function, Type type, Expr... arguments) {
        return new Apply(function.getName(), List.of(arguments), type);
    }

    public static Expr cast(Expr expression, Type type) {
        return expression.type().equals(type) ? expression : call(CAST_FUNCTION_NAME, type, expression);
    }

    public static Expr isNull(Expr value) {
        return call(IS_NULL_FUNCTION_NAME, BOOLEAN, value);
    }

    public static Expr not(Expr predicate) {
        return call(NOT_FUNCTION_NAME, BOOLEAN, predicate);
    }

    public static Expr and(List<Expr> terms) {
        return connect(AND_FUNCTION_NAME, terms, TRUE);
    }

    public static Expr or(List<Expr> terms) {
        return connect(OR_FUNCTION_NAME, terms, FALSE);
    }

    private static Expr connect(FunctionName operator, List<Expr> terms, Expr ifNone) {
        return terms.size() > 1
                ? new Apply(operator.getName(), terms, BOOLEAN)
                : terms.stream().findFirst().orElse(ifNone);
    }

    /** Returns a value where a predicate is true, and NULL elsewhere. */
    public static Expr when(Expr predicate, Expr value) {
        return call(CASE, value.type(), predicate, value, Literal.of(value.type(), null));
    }

    public static boolean isNullLiteral(Expr expression) {
        return expression instanceof Literal literal
                ? literal.value().isNull()
                : expression instanceof Apply cast && cast.calls(CAST_FUNCTION_NAME) && isNullLiteral(cast.argument(0));
    }

    public static Expr truncate(Unit unit, Expr time) {
        return new Apply("date_trunc", List.of(Literal.of(VARCHAR, utf8Slice(unit.word())), time), time.type());
    }

    public static Stream<Expr> conjuncts(Expr expression) {
        if (expression instanceof Apply apply && apply.calls(AND_FUNCTION_NAME)) {
            return apply.arguments().stream().flatMap(Exprs::conjuncts);
        }
        return expression.equals(TRUE) ? Stream.empty() : Stream.of(expression);
    }

    /** Returns the expression without the widening casts around it. */
    public static Expr unwiden(Expr expression) {
        return expression instanceof Apply apply
                        && apply.calls(CAST_FUNCTION_NAME)
                        && Types.widens(apply.argument(0).type(), apply.type())
                ? unwiden(apply.argument(0))
                : expression;
    }

    /** Returns whether a call's text is SQL, given that its arguments' is. */
    public static boolean printsAsSql(Apply apply) {
        return !apply.function().startsWith("$")
                || OPERATORS.containsKey(apply.function())
                || apply.calls(CAST_FUNCTION_NAME)
                || apply.calls(COALESCE_FUNCTION_NAME);
    }

    static String describe(Apply apply) {
        if (apply.calls(CAST_FUNCTION_NAME)) {
            return Types.widens(apply.argument(0).type(), apply.type())
                    ? apply.argument(0).toString()
                    : "CAST(%s AS %s)".formatted(apply.argument(0), apply.type());
        }
        String operator = OPERATORS.get(apply.function());
        if (operator == null) {
            return apply.arguments().stream()
                    .map(Expr::toString)
                    .collect(joining(", ", apply.function().replace("$", "") + "(", ")"));
        }
        return apply.arguments().stream()
                .map(argument -> unwiden(argument) instanceof Apply inner && OPERATORS.containsKey(inner.function())
                        ? "(" + argument + ")"
                        : argument.toString())
                .collect(joining(" " + operator + " "));
    }

    /** Returns the two columns that an expression says are equal, if that is what it says. */
    public static Optional<Set<Field>> equalFields(Expr expression) {
        if (expression instanceof Apply apply
                && apply.calls(EQUAL_OPERATOR_FUNCTION_NAME)
                && unwiden(apply.argument(0)) instanceof Field left
                && unwiden(apply.argument(1)) instanceof Field right) {
            return Optional.of(ImmutableSet.of(left, right));
        }
        return Optional.empty();
    }
}
