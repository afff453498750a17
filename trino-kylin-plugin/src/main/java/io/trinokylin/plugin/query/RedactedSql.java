package io.trinokylin.plugin.query;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import io.trinokylin.plugin.expr.Condition;
import io.trinokylin.plugin.expr.Expr;
import java.util.List;
import java.util.stream.Stream;

/** Writes what was asked of a cube as SQL without its constants, which may be private. */
public final class RedactedSql {
    private static final int MAX_LENGTH = 4000;

    private RedactedSql() {}

    public static String of(StarQuery query, Aggregation aggregation) {
        List<Condition> conditions = query.conditions().toList();
        return Ascii.truncate(
                list(
                                "SELECT ",
                                ", ",
                                Stream.concat(
                                        aggregation.keys().stream().map(RedactedSql::of),
                                        aggregation.aggregates().stream().map(RedactedSql::of)))
                        + list(" FROM ", ", ", query.sources().stream().map(StarQuery.Table::table))
                        + list(
                                " WHERE ",
                                " AND ",
                                conditions.stream()
                                        .map(condition -> of(condition.expression())
                                                + (condition.predicate().isPresent() ? "" : " IN ?")))
                        + list(" GROUP BY ", ", ", aggregation.keys().stream().map(RedactedSql::of)),
                MAX_LENGTH,
                "...");
    }

    public static Aggregation.Aggregate of(Aggregation.Aggregate call) {
        return new Aggregation.Aggregate(
                call.function(),
                Lists.transform(call.arguments(), RedactedSql::of),
                call.distinct(),
                call.filter().map(RedactedSql::of),
                call.type());
    }

    public static Expr of(Expr expression) {
        return switch (expression) {
            case Expr.Field field -> field;
            case Expr.Literal literal -> Expr.Field.stored("?", literal.type());
            case Expr.Apply apply ->
                new Expr.Apply(
                        apply.function(),
                        apply.arguments().stream().map(RedactedSql::of).toList(),
                        apply.type());
        };
    }

    private static String list(String keyword, String separator, Stream<?> items) {
        String joined = items.map(Object::toString).collect(joining(separator));
        return joined.isEmpty() ? "" : keyword + joined;
    }
}
