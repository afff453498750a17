package io.trinokylin.planner;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import io.trino.sql.ir.Expression;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.plan.PlanNode;
import io.trino.sql.planner.plan.TableScanNode;
import io.trinokylin.offer.Functions;
import io.trinokylin.planner.AggregationRequest.Aggregate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The first stage of an aggregation. Its rows may have a key several times, since the last stage merges them.
 *
 * @param values a further column for each state that counts distinct values which fit in no bitmap. The state has those
 *     that a cube's dictionary numbers, and the column any others
 */
record Partial(Map<Symbol, Expression> keys, Map<Symbol, Aggregate> states, Map<Symbol, Symbol> values) {
    /**
     * A plan that has a first stage's outputs.
     *
     * @param dictionaries by a state's symbol, scans of the dictionary whose numbers it holds
     */
    record Rows(PlanNode plan, Map<Symbol, Supplier<TableScanNode>> dictionaries) {}

    List<Symbol> outputs() {
        return Streams.concat(keys.keySet().stream(), states.keySet().stream(), values.values().stream())
                .toList();
    }

    Stream<Expression> expressions() {
        return Stream.concat(keys.values().stream(), states.values().stream().flatMap(Aggregate::expressions));
    }

    Partial map(UnaryOperator<Expression> mapping) {
        return new Partial(
                ImmutableMap.copyOf(Maps.transformValues(keys, mapping::apply)),
                ImmutableMap.copyOf(Maps.transformValues(states, call -> call.map(mapping))),
                values);
    }

    /** Returns the same stage with other outputs, in the same order. */
    Partial withNewSymbols(Planning planning) {
        Map<Symbol, Symbol> names = Maps.toMap(outputs(), planning.symbols()::newSymbol);
        UnaryOperator<Symbol> name = symbol -> requireNonNull(names.get(symbol));
        return new Partial(
                keys.entrySet().stream().collect(toImmutableMap(key -> name.apply(key.getKey()), Map.Entry::getValue)),
                states.entrySet().stream()
                        .collect(toImmutableMap(state -> name.apply(state.getKey()), Map.Entry::getValue)),
                values.entrySet().stream()
                        .collect(toImmutableMap(
                                pair -> name.apply(pair.getKey()), pair -> name.apply(pair.getValue()))));
    }

    /** Returns the aggregation that gives this stage's rows, if some of the distinct counts group by their values. */
    AggregationRequest over(Relation relation, Set<Symbol> grouped) {
        Map<Symbol, Expression> all = new LinkedHashMap<>(keys);
        grouped.forEach(state -> all.put(
                requireNonNull(values.get(state)),
                requireNonNull(states.get(state)).filteredArgument()));
        return new AggregationRequest(
                relation, all, ImmutableMap.copyOf(Maps.filterKeys(states, state -> !grouped.contains(state))));
    }

    boolean mayFail(Planning planning) {
        return expressions().anyMatch(expression -> Expressions.mayFail(planning, expression));
    }

    /** Returns the aggregate that merges some states of a call. */
    static Aggregate merge(Planning planning, Aggregate call, Expression states) {
        String function = switch (call.name()) {
            case "count" -> "sum";
            case Functions.SKETCH -> Functions.SKETCH_MERGE;
            default -> call.name();
        };
        return planning.aggregate(function, List.of(states), Optional.empty());
    }
}
