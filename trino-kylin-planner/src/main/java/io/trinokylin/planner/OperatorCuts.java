package io.trinokylin.planner;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.trino.sql.ir.Expression;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.plan.AggregationNode;
import io.trino.sql.planner.plan.AssignUniqueId;
import io.trino.sql.planner.plan.PlanNode;
import io.trino.sql.planner.plan.SemiJoinNode;
import io.trino.sql.planner.plan.UnnestNode;
import io.trinokylin.planner.AggregationRequest.Aggregate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Finds the {@link Cut} below an operator that adds columns to each row from that row's values alone: an UNNEST, an IN,
 * or a correlated subquery.
 *
 * @param filters those above the operator
 * @param rewrite is applied to a subquery
 */
record OperatorCuts(Planning planning, List<Expression> filters, UnaryOperator<PlanNode> rewrite) {
    Cut below(PlanNode node) {
        return switch (node) {
            case UnnestNode unnest -> cut(unnest.getSource(), keys -> unnest(unnest, keys));
            case SemiJoinNode in -> cut(in.getSource(), keys -> semiJoin(in, keys));
            case AggregationNode subquery
            when subquery.getGroupingSetCount() == 1
                    && subquery.getGroupIdSymbol().isEmpty() -> correlated(subquery);
            default -> throw refusal(node);
        };
    }

    private static RefusedException refusal(PlanNode node) {
        return new RefusedException("it reads " + Flattener.describe(node));
    }

    private Cut cut(PlanNode source, Cut.Above operator) {
        Relation inner = Relation.of(new Relation.Foreign(source));
        Predicate<Expression> isBelow = filter -> Expressions.readsOnly(filter, Relation.symbols(inner.tree()));
        List<Expression> all = Expressions.conjuncts(filters);
        return new Cut(inner.filter(all.stream().filter(isBelow).toList()), false, keys -> {
            UnaryOperator<PlanNode> applied = operator.prepare(keys);
            List<Expression> later =
                    all.stream().filter(isBelow.negate()).map(keys::rewrite).toList();
            return rows -> new Plans(planning).filter(applied.apply(rows), later);
        });
    }

    private UnaryOperator<PlanNode> unnest(UnnestNode node, ComputedKeys keys) {
        List<UnnestNode.Mapping> mappings = node.getMappings().stream()
                .map(mapping -> {
                    Expression input = mapping.getInput().toSymbolReference();
                    // Only the positions of a map's entries tell it from an equal one.
                    boolean unordered = node.getOrdinalitySymbol().isEmpty()
                            && node.getMappings().size() == 1
                            && input.type().getTypeParameters().stream().noneMatch(Expressions::differWhenEqual);
                    return new UnnestNode.Mapping(
                            Symbol.from(unordered ? keys.rewriteCompared(input) : keys.rewrite(input)),
                            mapping.getOutputs());
                })
                .toList();
        return rows -> new UnnestNode(
                planning.ids().getNextId(),
                rows,
                rows.getOutputSymbols(),
                mappings,
                node.getOrdinalitySymbol(),
                node.getJoinType());
    }

    private UnaryOperator<PlanNode> semiJoin(SemiJoinNode node, ComputedKeys keys) {
        Symbol value =
                Symbol.from(keys.rewriteCompared(node.getSourceJoinSymbol().toSymbolReference()));
        return rows -> new SemiJoinNode(
                planning.ids().getNextId(),
                rows,
                rewrite.apply(node.getFilteringSource()),
                value,
                node.getFilteringSourceJoinSymbol(),
                node.getSemiJoinOutput(),
                Optional.empty(),
                Optional.empty());
    }

    /** Trino numbers the rows, joins them to the subquery's, and aggregates by that number. */
    private Cut correlated(AggregationNode node) {
        Relation joined = new Flattener(planning, true).flatten(node.getSource());
        if (!(joined.tree() instanceof Relation.LeftJoin join
                && join.left() instanceof Relation.Foreign(AssignUniqueId numbered)
                && node.getGroupingKeys().contains(numbered.getIdColumn())
                && node.getGroupingKeys().stream()
                        .allMatch(key -> numbered.getOutputSymbols().contains(key)
                                && joined.definitions().apply(key).equals(key.toSymbolReference())))) {
            throw refusal(node);
        }
        return cut(numbered.getSource(), keys -> {
            Relation above = joined.mapConditions(keys::rewrite);
            Map<Symbol, Aggregate> aggregates = ImmutableMap.copyOf(
                    Maps.transformValues(AggregationRequest.aggregates(node, joined), call -> call.map(keys::rewrite)));
            return rows -> {
                Plans plans = new Plans(planning);
                PlanNode renumbered = new AssignUniqueId(planning.ids().getNextId(), rows, numbered.getIdColumn());
                return plans.aggregate(
                        plans.rows(above, leaf -> leaf.equals(numbered) ? renumbered : rewrite.apply(leaf)),
                        Plans.identities(renumbered.getOutputSymbols()),
                        aggregates);
            };
        });
    }
}
