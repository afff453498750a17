package io.trinokylin.plugin.match;

import static io.trino.spi.expression.StandardFunctions.CAST_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.COALESCE_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.IS_NULL_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.OR_FUNCTION_NAME;

import com.google.common.base.CharMatcher;
import com.google.common.primitives.Longs;
import io.trino.spi.type.DateTimeEncoding;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.expr.ExpressionTrees;
import io.trinokylin.store.model.ExpressionTree;
import io.trinokylin.store.model.Join;
import java.util.List;
import java.util.Optional;

/**
 * Recognises a period's limits in a query's conditions. An open end is written {@code v < e OR e IS NULL} or {@code v <
 * coalesce(e, constant)}, and those agree while every value is below the constant.
 */
final class PeriodMatcher {
    /**
     * A limit without the casts that keep its order.
     *
     * @param ifNull the constant that stands in for NULL
     */
    private record Spelling(ExpressionTree limit, boolean open, Optional<ExpressionTree> ifNull) {
        static Spelling of(ExpressionTree written, boolean open) {
            ExpressionTree limit = uncast(written);
            List<ExpressionTree> operands = limit.arguments();
            return limit.text().equals(COALESCE_FUNCTION_NAME.getName())
                            && operands.size() == 2
                            && operands.getLast().kind() == ExpressionTree.Kind.CONSTANT
                    ? new Spelling(uncast(operands.getFirst()), false, Optional.of(operands.getLast()))
                    : new Spelling(limit, open, Optional.empty());
        }
    }

    private PeriodMatcher() {}

    /**
     * Returns what must hold for a predicate to be one limit of a period, or nothing if it is not.
     *
     * @param predicate over the model's aliases
     * @param upper whether that is the period's end
     */
    static Optional<Assumptions> match(Expr predicate, Join.Period period, boolean upper) {
        ExpressionTree whole = ExpressionTrees.of(
                predicate.replace(field -> Expr.Field.stored(field.relation() + "." + field.name(), field.type())));
        List<ExpressionTree> terms =
                whole.text().equals(OR_FUNCTION_NAME.getName()) ? whole.arguments() : List.of(whole);
        Join.Limit modelled = upper ? period.end() : period.start();
        for (ExpressionTree term : terms) {
            Optional<ExpressionTree> limit = limit(term, period.value().tree(), upper, modelled.included());
            if (limit.isPresent()
                    && terms.stream().allMatch(other -> other.equals(term) || isNull(other, limit.get()))) {
                return agree(
                                Spelling.of(limit.get(), terms.size() > 1),
                                Spelling.of(modelled.expression().tree(), modelled.open()),
                                period,
                                upper)
                        .map(bounds -> new Assumptions(
                                List.of(
                                        whole,
                                        period.value().tree(),
                                        modelled.expression().tree()),
                                bounds));
            }
        }
        return Optional.empty();
    }

    /** Returns what a comparison holds a value below, or above. */
    private static Optional<ExpressionTree> limit(
            ExpressionTree comparison, ExpressionTree value, boolean upper, boolean included) {
        String suffix = included ? "_than_or_equal" : "_than";
        boolean less = comparison.text().equals("$less" + suffix);
        if (comparison.kind() != ExpressionTree.Kind.CALL
                || (!less && !comparison.text().equals("$greater" + suffix))) {
            return Optional.empty();
        }
        List<ExpressionTree> operands =
                less == upper ? comparison.arguments() : comparison.arguments().reversed();
        return Optional.of(operands.getLast())
                .filter(_ -> uncast(operands.getFirst()).equals(uncast(value)));
    }

    private static boolean isNull(ExpressionTree test, ExpressionTree limit) {
        return test.kind() == ExpressionTree.Kind.CALL
                && test.text().equals(IS_NULL_FUNCTION_NAME.getName())
                && uncast(test.arguments().getFirst()).equals(uncast(limit));
    }

    private static Optional<List<Assumptions.Bound>> agree(
            Spelling asked, Spelling modelled, Join.Period period, boolean upper) {
        if (asked.equals(modelled)) {
            return Optional.of(List.of());
        }
        List<Spelling> both = List.of(asked, modelled);
        if (!asked.limit().equals(modelled.limit())
                || !both.stream()
                        .allMatch(spelling -> spelling.open()
                                || spelling.ifNull()
                                        .flatMap(PeriodMatcher::position)
                                        .isPresent())) {
            return Optional.empty();
        }
        // An end that is not open already keeps a NULL value from every row.
        Join.Limit other = upper ? period.start() : period.end();
        boolean nullAllowed = !other.open()
                && Spelling.of(other.expression().tree(), false).ifNull().isEmpty();
        return Optional.of(both.stream()
                .flatMap(spelling -> spelling.ifNull().flatMap(PeriodMatcher::position).stream())
                .map(limit -> new Assumptions.Bound(period.value(), limit, upper, nullAllowed))
                .toList());
    }

    private static Optional<Double> position(ExpressionTree constant) {
        String type = constant.type();
        return Optional.ofNullable(Longs.tryParse(constant.text()))
                .filter(_ -> type.matches("date|timestamp.*|integer|bigint"))
                .map(value -> Assumptions.position(
                        type, type.endsWith("with time zone") ? DateTimeEncoding.unpackMillisUtc(value) : value));
    }

    /** Drops the casts that keep the order of values. One to a zone does in UTC, which the assumptions demand. */
    private static ExpressionTree uncast(ExpressionTree written) {
        ExpressionTree tree = ExpressionTrees.unwiden(written);
        if (tree.kind() != ExpressionTree.Kind.CALL || !tree.text().equals(CAST_FUNCTION_NAME.getName())) {
            return tree;
        }
        String from = tree.arguments().getFirst().type();
        boolean keepsOrder = tree.type().startsWith("timestamp")
                && (from.equals("date")
                        || (from.startsWith("timestamp")
                                && precision(from) <= precision(tree.type())
                                && (!from.endsWith("zone") || tree.type().endsWith("zone"))));
        return keepsOrder ? uncast(tree.arguments().getFirst()) : tree;
    }

    private static int precision(String timestamp) {
        return Integer.parseInt(CharMatcher.inRange('0', '9').retainFrom(timestamp));
    }
}
