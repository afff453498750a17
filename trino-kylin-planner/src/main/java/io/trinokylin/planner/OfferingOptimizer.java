package io.trinokylin.planner;

import static com.google.common.base.Preconditions.checkState;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.Iterables;
import io.trino.SystemSessionProperties;
import io.trino.connector.CatalogHandle;
import io.trino.metadata.SessionPropertyManager;
import io.trino.sql.PlannerContext;
import io.trino.sql.planner.iterative.IterativeOptimizer;
import io.trino.sql.planner.optimizations.PlanNodeSearcher;
import io.trino.sql.planner.optimizations.PlanOptimizer;
import io.trino.sql.planner.plan.ApplyNode;
import io.trino.sql.planner.plan.CorrelatedJoinNode;
import io.trino.sql.planner.plan.PlanNode;
import io.trino.sql.planner.plan.TableScanNode;
import java.util.List;
import java.util.Set;

/**
 * Runs Trino's optimizers, and offers aggregations twice on the way. The first offer comes before all of them, so that
 * an answered query's joins are never planned. The second comes once subqueries have become joins and filters have
 * moved down, but before anything is pushed into a connector. A refused offer leaves the plan as it was.
 */
final class OfferingOptimizer implements PlanOptimizer {

    private static final String FIRST_PUSHDOWN = "ApplyTableScanRedirection";

    private final PlannerContext plannerContext;
    private final SessionPropertyManager sessionProperties;
    private final List<PlanOptimizer> beforePushdown;
    private final List<PlanOptimizer> fromPushdown;

    OfferingOptimizer(
            PlannerContext plannerContext, SessionPropertyManager sessionProperties, List<PlanOptimizer> optimizers) {
        this.plannerContext = plannerContext;
        this.sessionProperties = sessionProperties;
        int pushdown = Iterables.indexOf(
                optimizers,
                optimizer -> optimizer instanceof IterativeOptimizer named
                        && named.getName().equals(FIRST_PUSHDOWN));
        checkState(pushdown >= 0, "This Trino has no optimizer named %s", FIRST_PUSHDOWN);
        this.beforePushdown = optimizers.subList(0, pushdown);
        this.fromPushdown = optimizers.subList(pushdown, optimizers.size());
    }

    @Override
    public PlanNode optimize(PlanNode plan, Context context) {
        Set<CatalogHandle> catalogs =
                PlanNodeSearcher.searchFrom(plan).whereIsInstanceOfAny(TableScanNode.class).findAll().stream()
                        .map(scan -> ((TableScanNode) scan).getTable().catalogHandle())
                        .filter(catalog -> sessionProperties
                                .getConnectorSessionPropertyMetadata(catalog, Planning.OFFER)
                                .isPresent())
                        .collect(toImmutableSet());
        if (catalogs.isEmpty() || !SystemSessionProperties.isAllowPushdownIntoConnectors(context.session())) {
            return run(fromPushdown, run(beforePushdown, plan, context), context);
        }
        Planning planning = new Planning(
                plannerContext, context.session(), catalogs, context.symbolAllocator(), context.idAllocator());
        // A split must neither hide a correlation from Trino's rules nor be made twice.
        boolean subqueries = PlanNodeSearcher.searchFrom(plan)
                .whereIsInstanceOfAny(ApplyNode.class, CorrelatedJoinNode.class)
                .matches();
        Planning groups = planning.offering("groups");
        Context rest = new Context(
                planning.offering("none").session(),
                context.symbolAllocator(),
                context.idAllocator(),
                context.warningCollector(),
                context.planOptimizersStatsCollector(),
                context.tableStatsProvider(),
                context.runtimeInfoProvider());
        PlanNode early = new OfferAggregations(groups, !subqueries).rewrite(plan);
        return Refused.attempt(() -> SingleSplitPlan.of(groups, early)).orElseGet(() -> {
            PlanNode late = new OfferAggregations(groups, subqueries).rewrite(run(beforePushdown, early, rest));
            return run(fromPushdown, new OfferRows(planning.offering("rows")).rewrite(late), rest);
        });
    }

    private static PlanNode run(List<PlanOptimizer> optimizers, PlanNode plan, Context context) {
        PlanNode result = plan;
        for (PlanOptimizer optimizer : optimizers) {
            result = optimizer.optimize(result, context);
        }
        return result;
    }
}
