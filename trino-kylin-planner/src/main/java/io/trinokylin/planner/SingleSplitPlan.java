package io.trinokylin.planner;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.trino.SystemSessionProperties;
import io.trino.operator.RetryPolicy;
import io.trino.sql.ir.Expression;
import io.trino.sql.planner.OrderingScheme;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.plan.LimitNode;
import io.trino.sql.planner.plan.OutputNode;
import io.trino.sql.planner.plan.PlanNode;
import io.trino.sql.planner.plan.PlanNodeId;
import io.trino.sql.planner.plan.ProjectNode;
import io.trino.sql.planner.plan.SortNode;
import io.trino.sql.planner.plan.TableScanNode;
import io.trino.sql.planner.plan.TopNNode;
import io.trinokylin.offer.Reply;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Finishes the plan of a query whose whole answer comes from one split, without Trino's optimizers. It has no exchange,
 * so it runs as one task. For such queries, optimizing and scheduling take longer than reading does.
 *
 * <pre>
 * Output
 *   Limit, Sort or TopN, if any
 *     Project and Filter, if any
 *       TableScan
 * </pre>
 */
final class SingleSplitPlan {
    private static final PlanNodeId MARK = new PlanNodeId("single_split");

    private SingleSplitPlan() {}

    static boolean is(PlanNode root) {
        return root.getId().equals(MARK);
    }

    /** Refuses a plan of any other shape. */
    static PlanNode of(Planning planning, PlanNode plan) {
        if (planning.answers().isEmpty()
                || !(plan instanceof OutputNode output)
                || SystemSessionProperties.getRetryPolicy(planning.session()) != RetryPolicy.NONE) {
            throw new RefusedException("it is no query on one split");
        }
        List<Symbol> columns = output.getOutputSymbols();
        PlanNode node = output.getSource();
        Optional<LimitNode> limit = Optional.empty();
        Optional<OrderingScheme> order = Optional.empty();
        // ORDER BY in a subquery means nothing, so keeping it is as right as dropping it.
        for (;
                !(node instanceof TableScanNode) && order.isEmpty();
                node = node.getSources().getFirst()) {
            if (node instanceof LimitNode found
                    && limit.isEmpty()
                    && !found.isWithTies()
                    && found.getCount() > 0
                    && found.getCount() <= Integer.MAX_VALUE) {
                limit = Optional.of(found);
            } else if (node instanceof SortNode sort) {
                order = Optional.of(sort.getOrderingScheme());
            } else if (!(node instanceof ProjectNode project && project.isIdentity())) {
                break;
            }
        }
        Relation relation = new Flattener(planning, false).flatten(node);
        if (!(relation.tree() instanceof Relation.Scan(TableScanNode scan, Relation.Matches matches))
                || matches != Relation.Matches.ANY
                || Optional.ofNullable(planning.answers().get(scan.getTable()))
                        .filter(Reply.Answer::singleSplit)
                        .isEmpty()) {
            throw new RefusedException("it does more than filter, compute and sort one answer");
        }
        Map<Symbol, Expression> needed = Maps.toMap(
                Iterables.concat(columns, order.map(OrderingScheme::orderBy).orElse(List.of())),
                symbol -> planning.simplify(relation.definitions().apply(symbol)));
        Plans plans = new Plans(planning);
        PlanNode rows = plans.filter(
                scan.withUseConnectorNodePartitioning(false),
                relation.filters().stream().map(planning::simplify).toList());
        if (!scan.getOutputSymbols().containsAll(needed.keySet())) {
            rows = plans.project(rows, needed);
        }
        if (order.isPresent()) {
            rows = limit.isPresent()
                    ? new TopNNode(
                            planning.ids().getNextId(), rows, limit.get().getCount(), order.get(), TopNNode.Step.SINGLE)
                    : new SortNode(planning.ids().getNextId(), rows, order.get(), false);
        } else if (limit.isPresent()) {
            rows = limit.get().replaceChildren(List.of(rows));
        }
        return new OutputNode(MARK, rows, output.getColumnNames(), columns);
    }
}
