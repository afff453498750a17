package io.trinokylin.planner;

import io.trino.connector.CatalogHandle;
import io.trino.sql.planner.plan.AggregationNode;
import io.trino.sql.planner.plan.ChildReplacer;
import io.trino.sql.planner.plan.PlanNode;
import java.util.Optional;
import java.util.Set;

/**
 * Replaces each aggregation that a connector accepts whole.
 *
 * <pre>
 * Aggregation                           TableScan
 *   any of Project, Filter, Join   =>
 *     TableScan, TableScan, ...
 * </pre>
 */
record OfferAggregations(Planning planning, Set<CatalogHandle> catalogs) {
    PlanNode rewrite(PlanNode node) {
        Optional<PlanNode> answered = node instanceof AggregationNode aggregation
                ? Refused.attempt(() -> offer(aggregation))
                : Optional.empty();
        return answered.orElseGet(() -> ChildReplacer.replaceChildren(
                node, node.getSources().stream().map(this::rewrite).toList()));
    }

    private PlanNode offer(AggregationNode node) {
        Refused.unless(node.getStep() == AggregationNode.Step.SINGLE
                && node.getGroupingSetCount() == 1
                && node.getGroupIdSymbol().isEmpty());
        return Offer.make(planning, Question.of(node, Relation.of(node.getSource(), planning, catalogs)));
    }
}
