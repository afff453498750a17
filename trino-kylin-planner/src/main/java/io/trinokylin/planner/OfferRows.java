package io.trinokylin.planner;

import com.google.common.collect.Maps;
import io.trino.sql.planner.plan.ChildReplacer;
import io.trino.sql.planner.plan.FilterNode;
import io.trino.sql.planner.plan.JoinNode;
import io.trino.sql.planner.plan.PlanNode;
import io.trino.sql.planner.plan.ProjectNode;
import java.util.Map;
import java.util.Optional;

/**
 * Offers the rows of each filtered tree of scans and joins that no aggregation has taken, for a connector that keeps
 * them sorted.
 */
record OfferRows(Planning planning) {
    PlanNode rewrite(PlanNode node) {
        Optional<PlanNode> answered =
                node instanceof FilterNode || node instanceof JoinNode || node instanceof ProjectNode
                        ? RefusedException.attempt(() -> offer(node))
                        : Optional.empty();
        return answered.orElseGet(() -> ChildReplacer.replaceChildren(
                node, node.getSources().stream().map(this::rewrite).toList()));
    }

    private PlanNode offer(PlanNode node) {
        Relation relation = new Flattener(planning, false).flatten(node);
        RefusedException.unless(relation.conditions().findAny().isPresent(), "it reads every row");
        return OfferCalls.make(
                        planning,
                        new AggregationRequest(
                                relation, Maps.toMap(node.getOutputSymbols(), relation.definitions()::apply), Map.of()))
                .plan();
    }
}
