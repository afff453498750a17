package io.trinokylin.builder.model;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.trino.sql.ExpressionFormatter;
import io.trino.sql.tree.BetweenPredicate;
import io.trino.sql.tree.CoalesceExpression;
import io.trino.sql.tree.ComparisonPredicate;
import io.trino.sql.tree.ComparisonPredicate.Operator;
import io.trino.sql.tree.Expression;
import io.trino.sql.tree.ExpressionRewriter;
import io.trino.sql.tree.ExpressionTreeRewriter;
import io.trino.sql.tree.IsNullPredicate;
import io.trino.sql.tree.LogicalExpression;
import io.trino.sql.tree.NodeLocation;
import io.trino.sql.tree.NullLiteral;
import io.trino.sql.tree.Predicated;
import io.trino.sql.util.AstUtils;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.model.Column;
import io.trinokylin.store.model.Join;
import io.trinokylin.store.model.ModelExpression;
import io.trinokylin.store.model.RowFilter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The parts of a join's condition: equalities, at most one period, and a filter of the lookup. */
record JoinTerms(List<Join.Key> keys, Optional<Join.Period> period, Optional<RowFilter> filter) {
    private static final NodeLocation NOWHERE = new NodeLocation(1, 1);

    /** A comparison of an expression of earlier tables with one of the lookup, in that order. */
    private record Comparison(Expression foreign, Operator operator, Expression own, boolean open) {}

    /**
     * Returns the terms of a condition as a user wrote it, resolved. A period that ends at {@code coalesce(end, now())}
     * is open-ended.
     */
    static List<Expression> resolve(Scope scope, Expression condition) {
        return AstUtils.extractConjuncts(condition).stream()
                .map(term -> {
                    Expression resolved = scope.resolve(withoutClock(term));
                    return scope.aliasesIn(resolved).size() > 1 && !isEquality(resolved)
                            ? resolved
                            : scope.resolve(term);
                })
                .toList();
    }

    private static Expression withoutClock(Expression term) {
        return ExpressionTreeRewriter.rewriteWith(
                new ExpressionRewriter<>() {
                    @Override
                    public Expression rewriteCoalesceExpression(
                            CoalesceExpression first, Void context, ExpressionTreeRewriter<Void> rewriter) {
                        List<Expression> operands = first.getOperands();
                        return operands.size() == 2
                                        && AstUtils.preOrder(operands.getLast()).anyMatch(Scope::isUnstable)
                                ? new CoalesceExpression(
                                        NOWHERE, List.of(operands.getFirst(), new NullLiteral(NOWHERE)))
                                : first;
                    }
                },
                term);
    }

    static boolean isEquality(Expression term) {
        return term instanceof Predicated test
                && test.getPredicate() instanceof ComparisonPredicate comparison
                && comparison.getOperator() == Operator.EQUAL;
    }

    /** Sorts out resolved terms, for the join of the table that has an alias. */
    static JoinTerms of(Scope scope, String alias, List<Expression> terms) {
        List<Expression> filters = new ArrayList<>();
        List<Comparison> comparisons = new ArrayList<>();
        for (Expression term : terms.stream()
                .flatMap(each -> AstUtils.extractConjuncts(each).stream())
                .distinct()
                .toList()) {
            if (scope.aliasesIn(term).equals(Set.of(alias))) {
                filters.add(term);
            } else {
                comparisons.addAll(comparisons(scope, alias, term));
            }
        }
        List<Comparison> starts = with(comparisons, Operator.GREATER_THAN_OR_EQUAL, Operator.GREATER_THAN);
        List<Comparison> ends = with(comparisons, Operator.LESS_THAN, Operator.LESS_THAN_OR_EQUAL);
        List<Comparison> equalities = with(comparisons, Operator.EQUAL).stream()
                .filter(equality -> !equality.open())
                .toList();
        boolean period = starts.size() == 1
                && Lists.transform(starts, Comparison::foreign).equals(Lists.transform(ends, Comparison::foreign));
        if (equalities.isEmpty() || comparisons.size() != equalities.size() + (period ? 2 : 0)) {
            throw new BadInputException(
                    "A condition needs an equality, and may add one period and filters of the lookup, like: a.id = b.id AND a.day >= b.valid_from AND (a.day < b.valid_to OR b.valid_to IS NULL)");
        }
        return new JoinTerms(
                equalities.stream()
                        .map(equality -> key(scope, equality))
                        .distinct()
                        .toList(),
                period
                        ? Optional.of(new Join.Period(
                                operand(scope, starts.getFirst().foreign()),
                                limit(scope, starts.getFirst()),
                                limit(scope, ends.getFirst())))
                        : Optional.empty(),
                filters.isEmpty() ? Optional.empty() : Optional.of(scope.filter(filters)));
    }

    private static List<Comparison> with(List<Comparison> all, Operator... operators) {
        return all.stream()
                .filter(comparison -> List.of(operators).contains(comparison.operator()))
                .toList();
    }

    private static List<Comparison> comparisons(Scope scope, String alias, Expression term) {
        if (term instanceof Predicated test
                && test.getPredicate() instanceof BetweenPredicate between
                && !between.isNegated()
                && !between.isSymmetric()) {
            return List.of(
                    comparison(scope, alias, term, test.getValue(), Operator.GREATER_THAN_OR_EQUAL, between.getMin()),
                    comparison(scope, alias, term, test.getValue(), Operator.LESS_THAN_OR_EQUAL, between.getMax()));
        }
        if (term instanceof Predicated test && test.getPredicate() instanceof ComparisonPredicate comparison) {
            return List.of(
                    comparison(scope, alias, term, test.getValue(), comparison.getOperator(), comparison.getRight()));
        }
        if (term instanceof LogicalExpression either && either.getTerms().size() == 2) {
            for (List<Expression> pair :
                    List.of(either.getTerms(), either.getTerms().reversed())) {
                if (pair.getFirst() instanceof Predicated test
                        && test.getPredicate() instanceof IsNullPredicate isNull
                        && !isNull.isNegated()) {
                    List<Comparison> limits = comparisons(scope, alias, pair.getLast());
                    Comparison limit = limits.getFirst();
                    if (limits.size() == 1 && uncast(limit.own()).equals(uncast(test.getValue()))) {
                        return List.of(new Comparison(limit.foreign(), limit.operator(), limit.own(), true));
                    }
                }
            }
        }
        throw new BadInputException(
                "%s is neither a comparison nor a filter of %s. Write a condition like: a.x = b.x AND a.y = b.y"
                        .formatted(sql(term), alias));
    }

    private static Expression uncast(Expression expression) {
        return expression instanceof io.trino.sql.tree.Cast cast && !cast.isSafe() ? cast.getExpression() : expression;
    }

    private static Comparison comparison(
            Scope scope, String alias, Expression term, Expression left, Operator operator, Expression right) {
        boolean flipped = scope.aliasesIn(left).contains(alias);
        Expression foreign = flipped ? right : left;
        Expression own = flipped ? left : right;
        if (!scope.aliasesIn(own).equals(Set.of(alias))
                || scope.aliasesIn(foreign).isEmpty()
                || scope.aliasesIn(foreign).contains(alias)) {
            throw new BadInputException(
                    "%s must compare %s with an earlier table. A filter of an earlier table belongs in the model's filter"
                            .formatted(sql(term), alias));
        }
        Optional<Expression> open = own instanceof CoalesceExpression first
                        && first.getOperands().size() == 2
                        && first.getOperands().getLast() instanceof NullLiteral
                ? Optional.of(first.getOperands().getFirst())
                : Optional.empty();
        return new Comparison(foreign, flipped ? operator.flip() : operator, open.orElse(own), open.isPresent());
    }

    /** A plain column may be of a lookup that is joined at query time. */
    private static ModelExpression operand(Scope scope, Expression resolved) {
        return scope.asColumn(resolved).map(Column::expression).orElseGet(() -> scope.checked(resolved));
    }

    private static Join.Limit limit(Scope scope, Comparison comparison) {
        commonType(scope, comparison);
        return new Join.Limit(
                operand(scope, comparison.own()),
                comparison.operator() == Operator.GREATER_THAN_OR_EQUAL
                        || comparison.operator() == Operator.LESS_THAN_OR_EQUAL,
                comparison.open());
    }

    private static Join.Key key(Scope scope, Comparison equality) {
        String type = commonType(scope, equality);
        if (type.matches("real|double|(array|map|row).*|.*with time zone")) {
            throw new BadInputException(
                    "%s = %s joins on %s, in which different values can be equal. Join on an exact type"
                            .formatted(sql(equality.foreign()), sql(equality.own()), type));
        }
        Function<Expression, ModelExpression> coerced =
                side -> family(operand(scope, side).type()).equals(family(type))
                        ? operand(scope, side)
                        : scope.checked(Scope.parse("CAST(%s AS %s)".formatted(sql(side), type)));
        return new Join.Key(coerced.apply(equality.foreign()), coerced.apply(equality.own()));
    }

    /** Returns the type in which Trino compares the two sides, or one of its family. */
    private static String commonType(Scope scope, Comparison comparison) {
        String foreign = operand(scope, comparison.foreign()).type();
        String own = operand(scope, comparison.own()).type();
        try {
            return family(foreign).equals(family(own))
                    ? own
                    : scope.checked(new CoalesceExpression(NOWHERE, List.of(comparison.foreign(), comparison.own())))
                            .type();
        } catch (BadInputException _) {
            throw new BadInputException(
                    "%s %s %s compares %s with %s. Cast one side to the other's type, as the queries do"
                            .formatted(
                                    sql(comparison.foreign()),
                                    comparison.operator().getValue(),
                                    sql(comparison.own()),
                                    foreign,
                                    own));
        }
    }

    private static String family(String type) {
        return type.replaceAll("^(tinyint|smallint|bigint)$", "integer").replaceAll("^varchar.*", "varchar");
    }

    private static String sql(Expression expression) {
        return ExpressionFormatter.formatExpression(expression);
    }

    /** Returns what the join's id is made of. Stored column names derive from it, so it must not change. */
    Stream<String> signature() {
        return Streams.concat(
                        keys.stream().map(key -> signature(key.foreign(), "=", key.primary())),
                        period.stream()
                                .flatMap(range -> Stream.of(
                                        signature(range.value(), ">", range.start()),
                                        signature(range.value(), "<", range.end()))),
                        filter.stream()
                                .flatMap(rows -> rows.restrictions().stream())
                                .map(restriction -> restriction.tree().signature()
                                        + restriction.nulls()
                                        + restriction.ranges().stream()
                                                .map(range -> "%s %s %s %s"
                                                        .formatted(
                                                                range.low().orElse("-"),
                                                                range.lowIncluded(),
                                                                range.high().orElse("-"),
                                                                range.highIncluded()))
                                                .toList()))
                .sorted();
    }

    private static String signature(ModelExpression value, String operator, Join.Limit limit) {
        return signature(value, operator + (limit.included() ? "=" : ""), limit.expression())
                + (limit.open() ? " or null" : "");
    }

    private static String signature(ModelExpression foreign, String operator, ModelExpression own) {
        return foreign.id()
                + operator
                + own.asColumn()
                        .map(column -> column.name() + " " + column.type())
                        .orElse(own.tree().signature());
    }
}
