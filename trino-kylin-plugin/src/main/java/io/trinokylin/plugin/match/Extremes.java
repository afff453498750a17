package io.trinokylin.plugin.match;

import static io.trino.spi.expression.StandardFunctions.CAST_FUNCTION_NAME;
import static io.trino.spi.type.DateType.DATE;

import io.trino.spi.type.TimestampType;
import io.trino.spi.type.Type;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.expr.Expr.Apply;
import io.trinokylin.plugin.expr.Expr.Literal;
import io.trinokylin.plugin.expr.Exprs;
import io.trinokylin.plugin.vector.Types;
import io.trinokylin.plugin.vector.Vector;
import io.trinokylin.store.measure.StateKind;
import io.trinokylin.store.model.State;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Takes the least or greatest value of a monotonic function from the stored extreme of its argument. */
record Extremes(Routes routes, RowSelection rows) {
    Inputs of(Apply function, boolean greatest) {
        return of(function, greatest, UnaryOperator.identity());
    }

    /** Returns the ways to get a function of an expression's extreme. */
    private Inputs of(Expr expression, boolean greatest, UnaryOperator<Expr> outer) {
        Inputs stored = Inputs.any(routes.cube().states().stream()
                .filter(state -> state.kind() == (greatest ? StateKind.MAX : StateKind.MIN)
                        && routes.matches(expression, state.arguments().getFirst()))
                .map(state -> outer.apply(Exprs.cast(
                        Expr.Field.stored(
                                state.id(),
                                routes.type(state.arguments().getFirst().type())),
                        expression.type())))
                .map(value -> SlotMatcher.ofAllValues(
                        expression,
                        rows,
                        mask -> new Inputs.Input(
                                State.ROWS.stored(), false, Optional.of(value), mask, Optional.empty()))));
        if (!(expression instanceof Apply apply)) {
            return stored;
        }
        List<Expr> variables = apply.arguments().stream()
                .filter(argument -> !(argument instanceof Literal))
                .toList();
        int direction = variables.size() == 1 ? direction(apply) : 0;
        if (direction == 0) {
            return stored;
        }
        Inputs inner = of(
                variables.getFirst(),
                greatest == direction > 0,
                value -> outer.apply(new Apply(
                        apply.function(),
                        apply.arguments().stream()
                                .map(argument -> argument instanceof Literal ? argument : value)
                                .toList(),
                        apply.type())));
        return stored.or(
                Types.isExact(apply.type())
                        ? inner.where(segment -> routes.facts().fits(apply, segment))
                        : inner);
    }

    /** Returns 1 for a function of one value that never falls, -1 for one that never rises, and otherwise 0. */
    private static int direction(Apply apply) {
        if (isLocalTime(apply.type())) {
            return (apply.calls(CAST_FUNCTION_NAME) || apply.function().equals("date_trunc"))
                            && isLocalTime(apply.arguments().getLast().type())
                    ? 1
                    : 0;
        }
        if (RowTest.strict(apply).isEmpty()
                || !apply.arguments().stream().allMatch(argument -> Types.isExact(argument.type()))) {
            return 0;
        }
        return switch (apply.function()) {
            case "$cast", "$add" -> 1;
            case "$negate" -> -1;
            case "$subtract" -> apply.argument(0) instanceof Literal ? -1 : 1;
            case "$divide" -> sign(apply.argument(1));
            default -> sign(apply.argument(0)) + sign(apply.argument(1));
        };
    }

    private static int sign(Expr expression) {
        return expression instanceof Literal literal
                ? (int) Math.signum(new Vector(literal.type(), literal.value().asBlock()).doubles()[0])
                : 0;
    }

    private static boolean isLocalTime(Type type) {
        return type.equals(DATE) || type instanceof TimestampType;
    }
}
