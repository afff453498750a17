package io.trinokylin.planner;

import com.google.common.collect.Maps;
import io.trino.sql.ir.Booleans;
import io.trino.sql.ir.Expression;
import io.trino.sql.ir.IrUtils;
import io.trino.sql.ir.Reference;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.plan.AggregationNode;
import io.trino.sql.planner.plan.FilterNode;
import io.trino.sql.planner.plan.JoinNode;
import io.trino.sql.planner.plan.JoinType;
import io.trino.sql.planner.plan.LimitNode;
import io.trino.sql.planner.plan.PlanNode;
import io.trino.sql.planner.plan.ProjectNode;
import io.trino.sql.planner.plan.SampleNode;
import io.trino.sql.planner.plan.SemiJoinNode;
import io.trino.sql.planner.plan.SetOperationNode;
import io.trino.sql.planner.plan.TableScanNode;
import io.trino.sql.planner.plan.TopNNode;
import io.trino.sql.planner.plan.UnionNode;
import io.trino.sql.planner.plan.UnnestNode;
import io.trino.sql.planner.plan.WindowNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Turns a plan into a {@link Relation}.
 *
 * @param foreign whether what cannot be offered becomes a {@link Relation.Foreign} part. Otherwise it is refused.
 */
record Flattener(Planning planning, boolean foreign) {
    static final String CORRELATED = "it is correlated with an outer query";

    Relation flatten(PlanNode node) {
        return switch (node) {
            case TableScanNode scan
            when planning.catalogs().contains(scan.getTable().catalogHandle()) && !scan.isUpdateTarget() ->
                Relation.of(new Relation.Scan(scan, Relation.Matches.ANY));
            case FilterNode filter
            when filter.getSource() instanceof SemiJoinNode in
                    && IrUtils.extractConjuncts(filter.getPredicate())
                            .contains(in.getSemiJoinOutput().toSymbolReference()) ->
                flatten(asJoin(in)).filter(List.of(filter.getPredicate()));
            case FilterNode filter -> flatten(filter.getSource()).filter(List.of(filter.getPredicate()));
            case ProjectNode project -> project(project);
            case JoinNode join when join.getType() == JoinType.INNER -> innerJoin(join);
            case JoinNode join when join.getType() == JoinType.LEFT -> leftJoin(join, join.getLeft(), join.getRight());
            case JoinNode join when join.getType() == JoinType.RIGHT -> leftJoin(join, join.getRight(), join.getLeft());
            case JoinNode join when foreign -> fullJoin(join);
            case AggregationNode distinct
            when !foreign
                    && distinct.producesDistinctRows()
                    && distinct.getGroupingSetCount() == 1
                    && distinct.getGroupIdSymbol().isEmpty() -> {
                Relation source = flatten(distinct.getSource());
                if (!(source.tree() instanceof Relation.Scan scan)) {
                    throw new RefusedException("it reads a subquery of distinct rows that has a join");
                }
                yield new Relation(
                        new Relation.Scan(scan.node(), Relation.Matches.ONE_DISTINCT),
                        source.filters(),
                        source.definitions());
            }
            default -> {
                if (!foreign) {
                    throw new RefusedException("it reads " + describe(node));
                }
                yield Relation.of(new Relation.Foreign(node));
            }
        };
    }

    static String describe(PlanNode node) {
        return switch (node) {
            case TableScanNode _ -> "a table of another catalog, or one that is being changed";
            case JoinNode _ -> "a FULL JOIN";
            case UnionNode _ -> "a UNION";
            case SetOperationNode _ -> "an INTERSECT or EXCEPT";
            case UnnestNode _ -> "an UNNEST";
            case WindowNode _ -> "the result of a window function";
            case AggregationNode _ -> "the result of another aggregation";
            case LimitNode _, TopNNode _, SampleNode _ -> "only some rows, by LIMIT or TABLESAMPLE";
            default -> "a subquery that is more than tables, joins and filters";
        };
    }

    /** Returns the rows for which an IN is true, as a join to the subquery's distinct values. */
    private PlanNode asJoin(SemiJoinNode in) {
        Plans plans = new Plans(planning);
        Symbol value = in.getFilteringSourceJoinSymbol();
        PlanNode values = plans.aggregate(in.getFilteringSource(), Map.of(value, value.toSymbolReference()), Map.of());
        Map<Symbol, Expression> outputs = Maps.toMap(
                in.getOutputSymbols(),
                symbol -> symbol.equals(in.getSemiJoinOutput()) ? Booleans.TRUE : symbol.toSymbolReference());
        return plans.project(
                plans.join(
                        JoinType.INNER,
                        in.getSource(),
                        values,
                        List.of(new JoinNode.EquiJoinClause(in.getSourceJoinSymbol(), value)
                                .toExpression(planning.metadata()))),
                outputs);
    }

    private Relation project(ProjectNode project) {
        Relation source = flatten(project.getSource());
        Map<Symbol, Expression> inlined = new HashMap<>();
        return new Relation(
                source.tree(),
                source.filters(),
                symbol -> inlined.computeIfAbsent(symbol, _ -> {
                    Expression definition = project.getAssignments().get(symbol);
                    if (definition == null) {
                        throw new RefusedException(CORRELATED);
                    }
                    return source.inline(definition);
                }));
    }

    private Relation innerJoin(JoinNode join) {
        return product(flatten(join.getLeft()), join.getLeft(), flatten(join.getRight()))
                .filter(conditions(join));
    }

    private Relation fullJoin(JoinNode join) {
        Relation.Foreign left = new Relation.Foreign(join.getLeft());
        Relation.Foreign right = new Relation.Foreign(join.getRight());
        Relation both = product(Relation.of(left), join.getLeft(), Relation.of(right));
        return new Relation(
                new Relation.FullJoin(
                        left, right, conditions(join).stream().map(both::inline).toList()),
                List.of(),
                both.definitions());
    }

    private Relation leftJoin(JoinNode join, PlanNode keptNode, PlanNode optionalNode) {
        Relation kept = flatten(keptNode);
        if (!foreign) {
            return leftJoin(join, kept, keptNode, flatten(optionalNode));
        }
        // Only a lookup can be offered along with the kept side. A fact table may get an offer of its own, for which
        // its columns must stay as they are.
        return RefusedException.attempt(() -> {
                    Relation lookup = flatten(optionalNode);
                    RefusedException.unless(
                            lookup.tree() instanceof Relation.Scan
                                    && (!planning.readsFacts(optionalNode)
                                            || optionalNode.getOutputSymbols().stream()
                                                    .allMatch(symbol ->
                                                            lookup.definitions().apply(symbol) instanceof Reference)),
                            "it is no lookup");
                    return leftJoin(join, kept, keptNode, lookup);
                })
                .orElseGet(() -> leftJoin(join, kept, keptNode, Relation.of(new Relation.Foreign(optionalNode))));
    }

    private Relation leftJoin(JoinNode join, Relation kept, PlanNode keptNode, Relation optional) {
        Relation both = product(kept, keptNode, optional);
        OptionalSide side = new OptionalSide(
                planning,
                kept.tree(),
                optional,
                conditions(join).stream().map(both::inline).toList());
        RefusedException.unless(
                !foreign || side.hasKeys() || optional.tree() instanceof Relation.Foreign, "it is joined on no key");
        Set<Symbol> keptSymbols = Set.copyOf(keptNode.getOutputSymbols());
        Map<Symbol, Expression> after = new HashMap<>();
        return new Relation(
                side.joinedTo(kept.tree()),
                kept.filters(),
                symbol -> keptSymbols.contains(symbol)
                        ? kept.definitions().apply(symbol)
                        : after.computeIfAbsent(symbol, optional.definitions().andThen(side::after)));
    }

    private static Relation product(Relation left, PlanNode leftNode, Relation right) {
        Set<Symbol> leftSymbols = Set.copyOf(leftNode.getOutputSymbols());
        return new Relation(
                new Relation.Product(left.tree(), right.tree()),
                Stream.concat(left.filters().stream(), right.filters().stream()).toList(),
                symbol -> (leftSymbols.contains(symbol) ? left : right)
                        .definitions()
                        .apply(symbol));
    }

    private List<Expression> conditions(JoinNode join) {
        return Stream.concat(
                        join.getCriteria().stream().map(clause -> clause.toExpression(planning.metadata())),
                        join.getFilter().stream())
                .toList();
    }
}
