package io.trinokylin.plugin.match;

import static io.trino.spi.expression.StandardFunctions.CAST_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.COALESCE_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.SUBTRACT_FUNCTION_NAME;
import static io.trino.spi.type.BigintType.BIGINT;

import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trinokylin.offer.Functions;
import io.trinokylin.plugin.expr.Condition;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.expr.ExpressionTrees;
import io.trinokylin.plugin.expr.Exprs;
import io.trinokylin.store.measure.StateKind;
import io.trinokylin.store.model.ExpressionTree;
import io.trinokylin.store.model.State;
import io.trinokylin.store.model.StoredState;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Finds the stored states that count the rows which pass a test. {@code count(x)} counts those where x is not NULL, and
 * {@code sum(CASE WHEN p THEN 1 ELSE 0 END)} those where p is true.
 */
final class Counters {
    /** A state whose first column counts the rows that pass a test or, as a complement, those that do not. */
    record Counter(StoredState state, boolean complement) {
        /** Returns the condition that a cuboid row stands for some of the rows. */
        Condition any() {
            Expr count = Expr.Field.stored(state.id(), BIGINT);
            Expr zero = Expr.Literal.of(BIGINT, 0L);
            return new Condition(
                    complement
                            ? Exprs.call(
                                    SUBTRACT_FUNCTION_NAME,
                                    BIGINT,
                                    Expr.Field.stored(State.ROWS.id(), BIGINT),
                                    Exprs.call(COALESCE_FUNCTION_NAME, BIGINT, count, zero))
                            : count,
                    Domain.create(ValueSet.ofRanges(Range.greaterThan(BIGINT, 0L)), false));
        }
    }

    private Counters() {}

    static List<Counter> of(RowTest test, Routes routes) {
        List<Counter> counters = new ArrayList<>();
        for (State state : routes.cube().states()) {
            if (state.arguments().isEmpty() || (state.kind() != StateKind.COUNT && state.kind() != StateKind.SUM)) {
                continue;
            }
            ExpressionTree argument =
                    ExpressionTrees.unwiden(state.arguments().getFirst().tree());
            if (state.kind() == StateKind.COUNT
                    && test.nullTested()
                            .filter(value -> routes.matches(value, argument))
                            .isPresent()) {
                counters.add(new Counter(state.stored(), test.holds()));
            }
            for (RowTest counted : List.of(test, test.negate())) {
                for (boolean where : List.of(true, false)) {
                    if (indicated(state.kind(), argument, where)
                            .flatMap(condition ->
                                    counted.spelling().filter(predicate -> routes.matches(predicate, condition)))
                            .isPresent()) {
                        counters.add(new Counter(state.stored(), counted.equals(test) != where));
                    }
                }
            }
        }
        return counters;
    }

    /** Returns the predicate, if an argument adds one to its state exactly where that is true, or where it is not. */
    private static Optional<ExpressionTree> indicated(StateKind kind, ExpressionTree argument, boolean where) {
        List<ExpressionTree> parts = argument.arguments();
        if (argument.kind() != ExpressionTree.Kind.CALL
                || (kind == StateKind.SUM
                        && !argument.type().endsWith("int")
                        && !argument.type().equals("integer"))) {
            return Optional.empty();
        }
        boolean indicates = argument.text().equals(Functions.CASE)
                ? parts.size() == 3
                        && adds(kind, parts.get(where ? 1 : 2), "1")
                        && adds(kind, parts.get(where ? 2 : 1), "0")
                : where
                        && kind == StateKind.SUM
                        && argument.text().equals(CAST_FUNCTION_NAME.getName())
                        && parts.getFirst().type().equals("boolean");
        return indicates ? Optional.of(parts.getFirst()) : Optional.empty();
    }

    private static boolean adds(StateKind kind, ExpressionTree value, String amount) {
        return switch (value.kind()) {
            case NULL -> amount.equals("0");
            case CONSTANT -> amount.equals(kind == StateKind.SUM ? value.text() : "1");
            case COLUMN, CALL -> false;
        };
    }
}
