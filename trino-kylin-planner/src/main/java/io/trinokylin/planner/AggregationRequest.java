package io.trinokylin.planner;

import static com.google.common.collect.ImmutableMap.toImmutableMap;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.trino.metadata.GlobalFunctionCatalog;
import io.trino.metadata.ResolvedFunction;
import io.trino.sql.ir.Expression;
import io.trino.sql.ir.IrUtils;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.plan.AggregationNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * An aggregation of a {@link Relation}, in expressions over its scans' symbols.
 *
 * @param keys by the symbol that the answer gives them
 * @param aggregates likewise
 */
record AggregationRequest(Relation relation, Map<Symbol, Expression> keys, Map<Symbol, Aggregate> aggregates) {
    /** One call of a built-in aggregate function. */
    record Aggregate(
            ResolvedFunction function, List<Expression> arguments, boolean distinct, Optional<Expression> filter) {
        Stream<Expression> expressions() {
            return Stream.concat(arguments.stream(), filter.stream());
        }
    }

    static AggregationRequest of(AggregationNode node, Relation relation) {
        return new AggregationRequest(
                relation,
                Maps.toMap(node.getGroupingKeys(), relation.definitions()::apply),
                aggregates(node, relation));
    }

    List<Symbol> outputs() {
        return Stream.concat(keys.keySet().stream(), aggregates.keySet().stream())
                .toList();
    }

    AggregationRequest withNewSymbols(Planning planning) {
        return new AggregationRequest(relation, renamed(planning, keys), renamed(planning, aggregates));
    }

    private static <T> Map<Symbol, T> renamed(Planning planning, Map<Symbol, T> values) {
        return values.entrySet().stream()
                .collect(toImmutableMap(entry -> planning.symbols().newSymbol(entry.getKey()), Map.Entry::getValue));
    }

    static Map<Symbol, Aggregate> aggregates(AggregationNode node, Relation relation) {
        return ImmutableMap.copyOf(Maps.transformValues(node.getAggregations(), call -> {
            RefusedException.unless(
                    call.getOrderingScheme().isEmpty()
                            && GlobalFunctionCatalog.isBuiltinFunctionName(
                                    call.getResolvedFunction().name()),
                    "an aggregate has an ORDER BY, or belongs to a catalog");
            List<Expression> masks = Stream.concat(call.getFilter().stream(), call.getMask().stream())
                    .map(relation.definitions())
                    .toList();
            return new Aggregate(
                    call.getResolvedFunction(),
                    call.getArguments().stream().map(relation::inline).toList(),
                    call.isDistinct(),
                    masks.isEmpty() ? Optional.empty() : Optional.of(IrUtils.and(masks)));
        }));
    }

    Stream<Expression> expressions() {
        return Stream.concat(
                keys.values().stream(), aggregates.values().stream().flatMap(Aggregate::expressions));
    }
}
