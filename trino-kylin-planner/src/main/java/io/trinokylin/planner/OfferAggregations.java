package io.trinokylin.planner;

import static java.util.stream.Collectors.joining;

import io.trino.spi.connector.SortOrder;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.optimizations.PlanNodeSearcher;
import io.trino.sql.planner.plan.AggregationNode;
import io.trino.sql.planner.plan.ChildReplacer;
import io.trino.sql.planner.plan.GroupIdNode;
import io.trino.sql.planner.plan.PlanNode;
import io.trino.sql.planner.plan.ProjectNode;
import io.trino.sql.planner.plan.SemiJoinNode;
import io.trino.sql.planner.plan.TableScanNode;
import io.trino.sql.planner.plan.TopNNode;
import io.trinokylin.offer.Offer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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
        Optional<PlanNode> answered =
                node instanceof AggregationNode aggregation ? answer(aggregation) : Optional.empty();
        if (answered.isPresent()) {
            return answered.get();
        }
        if (node instanceof SemiJoinNode in && planning.readsFacts(in.getFilteringSource())) {
            // An IN needs each value only once.
            PlanNode values = answer(new Plans(planning)
                            .aggregate(
                                    in.getFilteringSource(),
                                    Plans.identities(List.of(in.getFilteringSourceJoinSymbol())),
                                    Map.of()))
                    .orElseGet(() -> rewrite(in.getFilteringSource()));
            return in.replaceChildren(List.of(rewrite(in.getSource()), values));
        }
        PlanNode rewritten = ChildReplacer.replaceChildren(
                node, node.getSources().stream().map(this::rewrite).toList());
        return rewritten instanceof TopNNode top
                ? RefusedException.attempt(() -> offerTop(top)).orElse(rewritten)
                : rewritten;
    }

    private Optional<PlanNode> answer(AggregationNode node) {
        List<RefusedException> refusals = new ArrayList<>();
        Optional<PlanNode> answered = RefusedException.attempt(
                () -> offer(node, new Flattener(planning, false), this::wholeOrPart), refusals::add);
        if (answered.isEmpty() && planning.readsFacts(node)) {
            answered = RefusedException.attempt(() -> CountOfGroups.make(planning, node, this::wholeOrPart))
                    .or(() -> twoStage
                            ? RefusedException.attempt(() -> aggregateFirst(node), refusals::add)
                            : Optional.empty());
        }
        if (answered.isEmpty() && twoStage) {
            String reasons = refusals.stream()
                    .filter(refusal ->
                            refusal.reply().isEmpty() && !RefusedException.NO_FACTS.equals(refusal.getMessage()))
                    .map(RefusedException::getMessage)
                    .distinct()
                    .collect(joining(", and "));
            if (!reasons.isEmpty()) {
                decline(node.getSource(), reasons);
            }
        }
        return answered;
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
        return answer.apply(request(node, flattener));
    }

    private static AggregationRequest request(AggregationNode node, Flattener flattener) {
        RefusedException.unless(
                node.getStep() == AggregationNode.Step.SINGLE
                        && node.getGroupingSetCount() == 1
                        && node.getGroupIdSymbol().isEmpty(),
                "Trino has already rearranged it");
        return AggregationRequest.of(node, flattener.flatten(node.getSource()));
    }

    /**
     * Offers a request whole. If the connector has only a part of the rows, or an aggregate takes distinct values of
     * what may be a dimension, offers its first stage.
     */
    private PlanNode wholeOrPart(AggregationRequest request) {
        try {
            return OfferCalls.make(planning, request).plan();
        } catch (RefusedException refusal) {
            boolean regrouped = refusal.reply().isPresent()
                    && request.aggregates().values().stream().anyMatch(PartialAggregation::groupsBy);
            if (!twoStage || !(refusal.partPossible() || regrouped)) {
                throw refusal;
            }
            return PartialAggregation.make(planning, request, stages -> {
                OfferPart offer = new OfferPart(planning, request.relation(), stages.partial());
                return stages.finish((regrouped ? offer.wholeOrPart(true) : offer.part()).plan());
            });
        }
    }

    private PlanNode aggregateFirst(AggregationNode node) {
        Flattener flattener = new Flattener(planning, true);
        AggregateFirst search = new AggregateFirst(planning, this::rewrite);
        if (node.getSource() instanceof GroupIdNode sets
                && node.getGroupIdSymbol().isPresent()) {
            Relation source = splittable(flattener.flatten(sets.getSource()));
            return GroupingSets.inTwoStages(
                    planning,
                    node,
                    sets,
                    source,
                    partial -> search.split(source, partial, true).plan());
        }
        AggregationRequest request = request(node, flattener);
        Relation source = splittable(request.relation());
        return PartialAggregation.make(
                planning,
                request,
                stages -> stages.finish(
                        search.split(source, stages.partial(), true).plan()));
    }

    private static Relation splittable(Relation relation) {
        RefusedException.unless(!(relation.tree() instanceof Relation.Scan), RefusedException.NO_FACTS);
        return relation;
    }

    /** A connector that cannot give all the groups may still know the first ones. */
    private PlanNode offerTop(TopNNode top) {
        Symbol first = top.getOrderingScheme().orderBy().getFirst();
        PlanNode source = top.getSource() instanceof ProjectNode pruning && pruning.isIdentity()
                ? pruning.getSource()
                : top.getSource();
        if (!(source instanceof AggregationNode node
                && node.getGroupingKeys().size() == 1
                && node.getAggregations().keySet().equals(Set.of(first))
                && top.getOrderingScheme().ordering(first) == SortOrder.DESC_NULLS_LAST
                && top.getCount() <= MAX_TOP)) {
            throw new RefusedException("it is not the top groups of one key by one aggregate");
        }
        Planning offering = planning.offering(new Offer.Top((int) top.getCount()));
        PlanNode groups = offer(
                node,
                new Flattener(offering, false),
                request -> OfferCalls.make(offering, request).plan());
        return top.replaceChildren(List.of(
                source.equals(top.getSource()) ? groups : top.getSource().replaceChildren(List.of(groups))));
    }
}
