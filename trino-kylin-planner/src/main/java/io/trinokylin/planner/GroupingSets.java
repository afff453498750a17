package io.trinokylin.planner;

import static io.trino.spi.type.BigintType.BIGINT;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.trino.sql.ir.Constant;
import io.trino.sql.ir.Expression;
import io.trino.sql.planner.NodeAndMappings;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.plan.AggregationNode;
import io.trino.sql.planner.plan.GroupIdNode;
import io.trino.sql.planner.plan.PlanNode;
import io.trinokylin.planner.AggregationRequest.Aggregate;
import java.util.ArrayList;
import java.util.HashMap;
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
        Map<Symbol, Aggregate> aggregates = aggregates(node, sets, source);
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
            Map<Symbol, Expression> outputs = new HashMap<>(request.outputsOf(renamed));
            outputs.put(sets.getGroupIdSymbol(), new Constant(BIGINT, (long) branches.size()));
            branches.add(plans.branch(answer.apply(renamed), node.getOutputSymbols(), outputs));
        }
        return plans.union(node.getOutputSymbols(), branches);
    }

    /** Makes all the sets from one first stage by all their keys, so that what it is joined to is read only once. */
    static PlanNode inTwoStages(
            Planning planning,
            AggregationNode node,
            GroupIdNode sets,
            Relation source,
            Function<Partial, PlanNode> firstStage) {
        AggregationRequest finest = new AggregationRequest(
                source,
                ImmutableMap.copyOf(Maps.transformValues(sets.getGroupingColumns(), source.definitions()::apply)),
                aggregates(node, sets, source));
        return PartialAggregation.make(planning, finest, stages -> {
            PlanNode rows = new GroupIdNode(
                    planning.ids().getNextId(),
                    firstStage.apply(stages.partial()),
                    sets.getGroupingSets(),
                    ImmutableMap.copyOf(Maps.transformValues(stages.finalKeys(), Symbol::from)),
                    stages.partial().outputs(),
                    sets.getGroupIdSymbol());
            return stages.finish(
                    aggregates -> {
                        AggregationNode plain = new Plans(planning)
                                .aggregate(rows, Plans.identities(node.getGroupingKeys()), aggregates);
                        return AggregationNode.builderFrom(plain)
                                .setGroupingSets(node.getGroupingSets())
                                .setGroupIdSymbol(node.getGroupIdSymbol())
                                .build();
                    },
                    node.getGroupingKeys());
        });
    }

    private static Map<Symbol, Aggregate> aggregates(AggregationNode node, GroupIdNode sets, Relation source) {
        Set<Symbol> arguments = Set.copyOf(sets.getAggregationArguments());
        return AggregationRequest.aggregates(node, new Relation(source.tree(), source.filters(), symbol -> {
            RefusedException.unless(
                    arguments.contains(symbol), "an aggregate reads a column that a grouping set makes NULL");
            return source.definitions().apply(symbol);
        }));
    }
}
