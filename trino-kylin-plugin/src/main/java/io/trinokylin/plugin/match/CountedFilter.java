package io.trinokylin.plugin.match;

import io.trinokylin.plugin.expr.Condition;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.query.Aggregation;
import io.trinokylin.plugin.query.ResultShape;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A query in which a measure applies a filter that no dimension can. {@code SELECT avg(x) ... WHERE x IS NOT NULL}
 * becomes {@code avg(x) FILTER (WHERE x IS NOT NULL)}, over the cuboid rows whose {@code count(x)} is above zero.
 *
 * @param aggregation over the model's aliases
 */
public record CountedFilter(Routes routes, Aggregation aggregation) {
    /** Returns one for each condition whose rows a state counts. */
    public static List<CountedFilter> all(Routes routes, Aggregation aggregation) {
        List<CountedFilter> ways = new ArrayList<>();
        List<Condition> conditions = routes.binding().conditions();
        for (Condition condition : aggregation.shape().equals(ResultShape.GROUPS) ? conditions : List.<Condition>of()) {
            Optional<Expr> predicate = condition.toPredicate();
            for (Counters.Counter counter :
                    predicate.map(RowTest::of).map(routes::counters).orElse(List.of())) {
                ways.add(new CountedFilter(
                        routes.with(conditions.stream()
                                .map(own -> own.equals(condition) ? counter.any() : own)
                                .toList()),
                        new Aggregation(
                                aggregation.keys(),
                                aggregation.aggregates().stream()
                                        .map(call -> call.where(predicate))
                                        .toList(),
                                aggregation.shape())));
            }
        }
        return ways;
    }
}
