package io.trinokylin.planner;

import com.google.common.collect.Maps;
import io.trino.sql.ir.Booleans;
import io.trino.sql.ir.Cast;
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
    private static final String CORRELATED = "it is correlated with an outer query";

    Relation flatten(PlanNode node) {
        return switch (node) {
            case TableScanNode scan
            when planning.catalogs().contains(scan.getTable().catalogHandle()) && !scan.isUpdateTarget() ->
                leaf(new Relation.Scan(scan, false), scan);
            case FilterNode filter
            when filter.getSource() instanceof SemiJoinNode in
                    && IrUtils.extractConjuncts(filter.getPredicate())
                            .contains(in.getSemiJoinOutput().toSymbolReference()) ->
                flatten(asJoin(in)).filter(List.of(filter.getPredicate()));
            case FilterNode filter -> flatten(filter.getSource()).filter(List.of(filter.getPredicate()));
            case ProjectNode project -> project(project);
            case JoinNode join
            when join.getType() != JoinType.FULL -> join(join, flatten(join.getLeft()), flatten(join.getRight()));
            case AggregationNode distinct
            when !foreign
                    && distinct.producesDistinctRows()
                    && distinct.getGroupingSetCount() == 1
                    && distinct.getGroupIdSymbol().isEmpty() -> {
                Relation source = flatten(distinct.getSource());
                if (!(source.tree() instanceof Relation.Scan scan)) {
                    throw new RefusedException("it reads a subquery of distinct rows that has a join");
                }
                yield new Relation(new Relation.Scan(scan.node(), true), source.filters(), source.definitions());
            }
            default -> {
                if (!foreign) {
                    throw new RefusedException("it reads " + describe(node));
                }
                yield leaf(new Relation.Foreign(node), node);
            }
        };
    }

    private static String describe(PlanNode node) {
        return switch (node) {
            case TableScanNode _ -> "a table of another catalog, or one that is being changed";
            case JoinNode _ -> "a FULL JOIN";
            case SetOperationNode _ -> "a UNION, INTERSECT or EXCEPT";
            case UnnestNode _ -> "an UNNEST";
            case WindowNode _ -> "the result of a window function";
            case AggregationNode _ -> "the result of another aggregation";
            case LimitNode _, TopNNode _, SampleNode _ -> "only some rows, by LIMIT or TABLESAMPLE";
            default -> "a subquery that is more than tables, joins and filters";
        };
    }

    private static Relation leaf(Relation.Tree tree, PlanNode node) {
        Set<Symbol> outputs = Set.copyOf(node.getOutputSymbols());
        return new Relation(tree, List.of(), symbol -> {
            RefusedException.unless(outputs.contains(symbol), CORRELATED);
            return symbol.toSymbolReference();
        });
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

    private Relation join(JoinNode join, Relation left, Relation right) {
        Set<Symbol> leftSymbols = Set.copyOf(join.getLeft().getOutputSymbols());
        Relation both = new Relation(
                new Relation.Product(left.tree(), right.tree()),
                Stream.concat(left.filters().stream(), right.filters().stream()).toList(),
                symbol -> (leftSymbols.contains(symbol) ? left : right)
                        .definitions()
                        .apply(symbol));
        List<Expression> on = Stream.concat(
                        join.getCriteria().stream().map(clause -> clause.toExpression(planning.metadata())),
                        join.getFilter().stream())
                .toList();
        if (join.getType() == JoinType.INNER) {
            return both.filter(on);
        }
        boolean keepsLeft = join.getType() == JoinType.LEFT;
        Relation kept = keepsLeft ? left : right;
        return new Relation(
                new Relation.LeftJoin(
                        kept.tree(),
                        keepsLeft ? right : left,
                        on.stream().map(both::inline).toList()),
                kept.filters(),
                symbol -> {
                    Expression definition = both.definitions().apply(symbol);
                    // Computed after the join, any other expression might not be NULL for an unmatched row.
                    RefusedException.unless(
                            leftSymbols.contains(symbol) == keepsLeft || isColumn(definition),
                            "the optional side of an outer join computes a column");
                    return definition;
                });
    }

    private static boolean isColumn(Expression expression) {
        return expression instanceof Reference || (expression instanceof Cast cast && isColumn(cast.expression()));
    }
}
