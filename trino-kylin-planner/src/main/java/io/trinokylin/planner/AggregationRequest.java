package io.trinokylin.planner;

import static com.google.common.collect.ImmutableMap.toImmutableMap;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import io.trino.metadata.GlobalFunctionCatalog;
import io.trino.metadata.ResolvedFunction;
import io.trino.spi.type.Type;
import io.trino.sql.ir.Expression;
import io.trino.sql.ir.IrExpressions;
import io.trino.sql.ir.IrUtils;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.plan.AggregationNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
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

        String name() {
            return function.name().functionName();
        }

        Type type() {
            return function.signature().getReturnType();
        }

        Aggregate map(UnaryOperator<Expression> mapping) {
            return new Aggregate(function, arguments.stream().map(mapping).toList(), distinct, filter.map(mapping));
        }

        /** Returns the call with other filters in the place of its own. */
        Aggregate where(List<Expression> filters) {
            return new Aggregate(
                    function,
                    arguments,
                    distinct,
                    filters.isEmpty() ? Optional.empty() : Optional.of(IrUtils.and(filters)));
        }

        /** Returns the call with another first argument, of the same type. */
        Aggregate of(Expression argument) {
            return new Aggregate(
                    function,
                    Stream.concat(Stream.of(argument), arguments.stream().skip(1))
                            .toList(),
                    distinct,
                    filter);
        }

        /** Returns the first argument on the rows that count, and NULL on the others. */
        Expression filteredArgument() {
            return filter.map(condition -> IrExpressions.ifExpression(condition, arguments.getFirst()))
                    .orElse(arguments.getFirst());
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

    /** Returns, for each output, the reference to the same output of a copy {@link #withNewSymbols}. */
    Map<Symbol, Expression> outputsOf(AggregationRequest copy) {
        Map<Symbol, Expression> outputs = new LinkedHashMap<>();
        Streams.forEachPair(
                outputs().stream(),
                copy.outputs().stream(),
                (own, other) -> outputs.put(own, other.toSymbolReference()));
        return outputs;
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
