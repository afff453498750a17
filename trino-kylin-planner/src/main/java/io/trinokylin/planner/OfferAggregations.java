package io.trinokylin.planner;

import io.trino.spi.connector.SortOrder;
import io.trino.sql.ir.IrExpressions;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.plan.AggregationNode;
import io.trino.sql.planner.plan.ChildReplacer;
import io.trino.sql.planner.plan.GroupIdNode;
import io.trino.sql.planner.plan.PlanNode;
import io.trino.sql.planner.plan.TopNNode;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Replaces each aggregation that a connector accepts whole.
 *
 * <pre>
 * Aggregation                           TableScan
 *   any of Project, Filter, Join   =>
 *     TableScan, TableScan, ...
 * </pre>
 *
 * @param splits whether to split those that it does not, so that it can answer a part
 */
record OfferAggregations(Planning planning, boolean splits) {
    private static final int MAX_TOP = 1_000_000;

    PlanNode rewrite(PlanNode node) {
        if (node instanceof AggregationNode aggregation) {
            Optional<PlanNode> answered = Refused.attempt(
                            () -> offer(aggregation, new Flattener(planning, false), this::wholeOrPart))
                    .or(() -> splits ? Refused.attempt(() -> aggregateFirst(aggregation)) : Optional.empty());
            if (answered.isPresent()) {
                return answered.get();
            }
        }
        PlanNode rewritten = ChildReplacer.replaceChildren(
                node, node.getSources().stream().map(this::rewrite).toList());
        return rewritten instanceof TopNNode top
                ? Refused.attempt(() -> offerTop(top)).orElse(rewritten)
                : rewritten;
    }

    private PlanNode offer(AggregationNode node, Flattener flattener, Function<Question, PlanNode> answer) {
        Refused.unless(node.getStep() == AggregationNode.Step.SINGLE);
        if (node.getSource() instanceof GroupIdNode sets
                && node.getGroupIdSymbol().isPresent()) {
            return GroupingSets.make(planning, node, sets, flattener.flatten(sets.getSource()), answer);
        }
        Refused.unless(
                node.getGroupingSetCount() == 1 && node.getGroupIdSymbol().isEmpty());
        return answer.apply(Question.of(node, flattener.flatten(node.getSource())));
    }

    private PlanNode wholeOrPart(Question question) {
        return Refused.attempt(() -> Offer.make(planning, question)).orElseGet(() -> {
            Refused.unless(splits);
            return OfferPart.make(planning, question);
        });
    }

    private PlanNode aggregateFirst(AggregationNode node) {
        // Each grouping set would need its own copy of what is joined afterwards.
        Refused.unless(node.getGroupingSetCount() == 1);
        return offer(
                node,
                new Flattener(planning, true),
                question -> AggregateFirst.make(planning, question, this::beforeJoins, this::rewrite));
    }

    /** The connector shows that its own part cannot fail. Nothing shows that of the source's part, whose rows a later join may drop. */
    private PlanNode beforeJoins(Question question) {
        return Refused.attempt(() -> Offer.make(planning, question)).orElseGet(() -> {
            Refused.unless(question.expressions()
                    .noneMatch(expression -> IrExpressions.mayFail(planning.context(), expression)));
            return OfferPart.make(planning, question);
        });
    }

    /** A connector that cannot give all the groups may still know the first ones. */
    private PlanNode offerTop(TopNNode top) {
        Symbol first = top.getOrderingScheme().orderBy().getFirst();
        if (!(top.getSource() instanceof AggregationNode node
                && node.getGroupingKeys().size() == 1
                && node.getAggregations().keySet().equals(Set.of(first)))) {
            throw new Refused();
        }
        Refused.unless(
                top.getOrderingScheme().ordering(first) == SortOrder.DESC_NULLS_LAST && top.getCount() <= MAX_TOP);
        Planning offering = planning.offering("top " + top.getCount());
        return top.replaceChildren(
                List.of(offer(node, new Flattener(offering, false), question -> Offer.make(offering, question))));
    }
}
