package io.trinokylin.planner;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.trino.sql.ir.Constant;
import io.trino.sql.ir.Expression;
import io.trino.sql.planner.NodeAndMappings;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.plan.AggregationNode;
import io.trino.sql.planner.plan.GroupIdNode;
import io.trino.sql.planner.plan.PlanNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Offers ROLLUP, CUBE and GROUPING SETS as one aggregation for each set, so that each gets the cuboid that suits it.
 */
final class GroupingSets {
    private static final int MAX_SETS = 64;

    private GroupingSets() {}

    static PlanNode make(
            Planning planning,
            AggregationNode node,
            GroupIdNode sets,
            Relation source,
            Function<AggregationRequest, PlanNode> answer) {
        RefusedException.unless(
                sets.getGroupingSets().size() <= MAX_SETS, "it has over " + MAX_SETS + " grouping sets");
        Set<Symbol> arguments = Set.copyOf(sets.getAggregationArguments());
        Map<Symbol, AggregationRequest.Aggregate> aggregates =
                AggregationRequest.aggregates(node, new Relation(source.tree(), source.filters(), symbol -> {
                    RefusedException.unless(
                            arguments.contains(symbol), "an aggregate reads a column that a grouping set makes NULL");
                    return source.definitions().apply(symbol);
                }));
        Plans plans = new Plans(planning);
        List<NodeAndMappings> branches = new ArrayList<>();
        for (List<Symbol> set : sets.getGroupingSets()) {
            AggregationRequest request = new AggregationRequest(
                    source,
                    Maps.toMap(
                            set,
                            key -> source.definitions()
                                    .apply(requireNonNull(
                                            sets.getGroupingColumns().get(key)))),
                    aggregates);
            AggregationRequest renamed = request.withNewSymbols(planning);
            Map<Symbol, Expression> outputs = new LinkedHashMap<>();
            for (Symbol output : node.getOutputSymbols()) {
                int index = request.outputs().indexOf(output);
                outputs.put(
                        planning.symbols().newSymbol(output),
                        index >= 0
                                ? renamed.outputs().get(index).toSymbolReference()
                                : new Constant(
                                        output.type(),
                                        output.equals(sets.getGroupIdSymbol()) ? Long.valueOf(branches.size()) : null));
            }
            branches.add(
                    new NodeAndMappings(plans.project(answer.apply(renamed), outputs), List.copyOf(outputs.keySet())));
        }
        return plans.union(node.getOutputSymbols(), branches);
    }
}
