package io.trinokylin.planner;

import static io.trino.spi.type.BigintType.BIGINT;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.trino.spi.function.OperatorType;
import io.trino.sql.ir.Constant;
import io.trino.sql.ir.Expression;
import io.trino.sql.ir.IsNull;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.plan.AggregationNode;
import io.trino.sql.planner.plan.PlanNode;
import io.trinokylin.planner.AggregationRequest.Aggregate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Recognises a distinct count that is written as a subquery.
 *
 * <pre>
 * Aggregation by k: count(*)          Aggregation by k: count(DISTINCT u), plus 1 if any u is NULL
 *   Aggregation by k, u          =>     rows
 *     rows
 * </pre>
 */
final class CountOfGroups {
    private CountOfGroups() {}

    static PlanNode make(Planning planning, AggregationNode node, Function<AggregationRequest, PlanNode> answer) {
        Relation groups = new Flattener(planning, true).flatten(node.getSource());
        if (!(groups.tree() instanceof Relation.Foreign(AggregationNode inner)
                && isPlain(inner)
                && isPlain(node)
                && !node.getAggregations().isEmpty())) {
            throw new RefusedException("it counts no groups");
        }
        AggregationRequest counts = AggregationRequest.of(node, groups);
        List<Expression> innerKeys = inner.getGroupingKeys().stream()
                .<Expression>map(Symbol::toSymbolReference)
                .toList();
        List<Expression> counted = innerKeys.stream()
                .filter(key -> !counts.keys().containsValue(key))
                .toList();
        RefusedException.unless(
                counted.size() == 1
                        && innerKeys.containsAll(counts.keys().values())
                        && innerKeys.stream()
                                .noneMatch(key -> Expressions.differWhenEqual(key.type())
                                        && Stream.concat(
                                                        groups.filters().stream(),
                                                        counts.aggregates().values().stream()
                                                                .flatMap(call -> call.filter().stream()))
                                                .anyMatch(filter ->
                                                        Expressions.readsAny(filter, Set.of(Symbol.from(key)))))
                        && Stream.concat(groups.filters().stream(), counts.expressions())
                                .allMatch(expression ->
                                        Expressions.readsOnly(expression, Set.copyOf(inner.getGroupingKeys()))),
                "it reads the result of another aggregation");

        Relation rows =
                new Flattener(planning, false).flatten(inner.getSource()).filter(groups.filters());
        Map<Symbol, Aggregate> aggregates = new LinkedHashMap<>();
        Function<Aggregate, Expression> offered = call -> {
            Symbol symbol = planning.symbols().newSymbol("count", BIGINT);
            aggregates.put(symbol, call.map(rows::inline));
            return symbol.toSymbolReference();
        };
        Map<Symbol, Expression> outputs =
                new LinkedHashMap<>(Plans.identities(counts.keys().keySet()));
        counts.aggregates()
                .forEach((symbol, call) -> outputs.put(symbol, count(planning, call, counted.getFirst(), offered)));
        return new Plans(planning)
                .project(
                        answer.apply(new AggregationRequest(
                                rows,
                                ImmutableMap.copyOf(Maps.transformValues(counts.keys(), rows::inline)),
                                aggregates)),
                        outputs);
    }

    private static boolean isPlain(AggregationNode node) {
        return node.getGroupingSetCount() == 1
                && node.getGroupIdSymbol().isEmpty()
                && node.getStep() == AggregationNode.Step.SINGLE;
    }

    private static Expression count(
            Planning planning, Aggregate call, Expression value, Function<Aggregate, Expression> offered) {
        boolean ofValue = call.arguments().equals(List.of(value));
        boolean ofRows = !call.distinct()
                && call.arguments().stream()
                        .allMatch(argument ->
                                planning.simplify(argument) instanceof Constant constant && constant.value() != null);
        RefusedException.unless(
                call.name().equals("count") && (ofValue || ofRows), "it reads the result of another aggregation");
        Expression distinct = offered.apply(
                new Aggregate(planning.resolve("count", List.of(value)), List.of(value), true, call.filter()));
        if (ofValue) {
            return distinct;
        }
        Expression nulls = offered.apply(planning.aggregate("count", List.of(), Optional.empty())
                .where(Stream.concat(call.filter().stream(), Stream.of(new IsNull(value)))
                        .toList()));
        return planning.operator(OperatorType.ADD, distinct, planning.call("least", nulls, new Constant(BIGINT, 1L)));
    }
}
