package io.trinokylin.planner;

import io.trino.spi.connector.SortOrder;
import io.trino.sql.ir.IrExpressions;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.optimizations.PlanNodeSearcher;
import io.trino.sql.planner.plan.AggregationNode;
import io.trino.sql.planner.plan.ChildReplacer;
import io.trino.sql.planner.plan.GroupIdNode;
import io.trino.sql.planner.plan.PlanNode;
import io.trino.sql.planner.plan.TableScanNode;
import io.trino.sql.planner.plan.TopNNode;
import io.trinokylin.offer.Offer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Replaces each aggregation that a connector answers.
 *
 * <pre>
 * Aggregation                           TableScan
 *   any of Project, Filter, Join   =>
 *     TableScan, TableScan, ...
 * </pre>
 *
 * @param twoStage whether an aggregation that is refused may be cut into a partial and a final one, so that the
 *     connector can answer the first
 */
record OfferAggregations(Planning planning, boolean twoStage) {
    private static final int MAX_TOP = 1_000_000;

    PlanNode rewrite(PlanNode node) {
        if (node instanceof AggregationNode aggregation) {
            List<RefusedException> refusals = new ArrayList<>();
            Optional<PlanNode> answered = RefusedException.attempt(
                    () -> offer(aggregation, new Flattener(planning, false), request -> wholeOrPart(request, true)),
                    refusals::add);
            if (answered.isEmpty() && twoStage) {
                answered = RefusedException.attempt(() -> aggregateFirst(aggregation));
            }
            if (answered.isPresent()) {
                return answered.get();
            }
            refusals.stream()
                    .filter(refusal -> twoStage && refusal.reply().isEmpty())
                    .forEach(refusal -> decline(aggregation.getSource(), String.valueOf(refusal.getMessage())));
        }
        PlanNode rewritten = ChildReplacer.replaceChildren(
                node, node.getSources().stream().map(this::rewrite).toList());
        return rewritten instanceof TopNNode top
                ? RefusedException.attempt(() -> offerTop(top)).orElse(rewritten)
                : rewritten;
    }

    /** Tells the connector of each table under an aggregation why it got no offer. */
    private void decline(PlanNode source, String reason) {
        Planning declining = planning.offering(new Offer.Declined(reason));
        for (PlanNode node : PlanNodeSearcher.searchFrom(source)
                .recurseOnlyWhen(child -> !(child instanceof AggregationNode))
                .whereIsInstanceOfAny(TableScanNode.class)
                .findAll()) {
            if (node instanceof TableScanNode scan
                    && planning.catalogs().contains(scan.getTable().catalogHandle())) {
                OfferCalls.opens(declining, scan);
            }
        }
    }

    private PlanNode offer(AggregationNode node, Flattener flattener, Function<AggregationRequest, PlanNode> answer) {
        if (node.getSource() instanceof GroupIdNode sets
                && node.getGroupIdSymbol().isPresent()) {
            return GroupingSets.make(planning, node, sets, flattener.flatten(sets.getSource()), answer);
        }
        RefusedException.unless(
                node.getStep() == AggregationNode.Step.SINGLE
                        && node.getGroupingSetCount() == 1
                        && node.getGroupIdSymbol().isEmpty(),
                "Trino has already rearranged it");
        return answer.apply(AggregationRequest.of(node, flattener.flatten(node.getSource())));
    }

    /**
     * Offers a request whole and, if the connector says that it has a part of the rows, for that part.
     *
     * @param usesAllRows false if a later join may drop rows. The connector shows that its own part cannot fail on
     *     those, but nothing shows that of the remainder
     */
    private PlanNode wholeOrPart(AggregationRequest request, boolean usesAllRows) {
        try {
            return OfferCalls.make(planning, request).plan();
        } catch (RefusedException refusal) {
            if (!twoStage
                    || !refusal.partPossible()
                    || (!usesAllRows
                            && request.expressions()
                                    .anyMatch(expression -> IrExpressions.mayFail(planning.context(), expression)))) {
                throw refusal;
            }
            return OfferPart.make(planning, request);
        }
    }

    private PlanNode aggregateFirst(AggregationNode node) {
        RefusedException.unless(
                node.getGroupingSetCount() == 1,
                "each grouping set would need its own copy of what is joined afterwards");
        return offer(
                node,
                new Flattener(planning, true),
                request -> AggregateFirst.make(planning, request, inner -> wholeOrPart(inner, false), this::rewrite));
    }

    /** A connector that cannot give all the groups may still know the first ones. */
    private PlanNode offerTop(TopNNode top) {
        Symbol first = top.getOrderingScheme().orderBy().getFirst();
        if (!(top.getSource() instanceof AggregationNode node
                && node.getGroupingKeys().size() == 1
                && node.getAggregations().keySet().equals(Set.of(first))
                && top.getOrderingScheme().ordering(first) == SortOrder.DESC_NULLS_LAST
                && top.getCount() <= MAX_TOP)) {
            throw new RefusedException("it is not the top groups of one key by one aggregate");
        }
        Planning offering = planning.offering(new Offer.Top((int) top.getCount()));
        return top.replaceChildren(List.of(offer(
                node,
                new Flattener(offering, false),
                request -> OfferCalls.make(offering, request).plan())));
    }
}
