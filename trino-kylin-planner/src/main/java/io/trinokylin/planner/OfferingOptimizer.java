package io.trinokylin.planner;

import static com.google.common.base.Preconditions.checkState;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.Iterables;
import io.airlift.log.Logger;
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
import io.trinokylin.offer.Offer;
import io.trinokylin.offer.Protocol;
import jakarta.ws.rs.core.Context;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Runs Trino's optimizers, and offers aggregations twice on the way. The first offer comes before all of them, so that
 * an answered query's joins are never planned. The second comes once subqueries have become joins and filters have
 * moved down, but before anything is pushed into a connector. A refused offer leaves the plan as it was.
 */
public final class OfferingOptimizer implements PlanOptimizer {

    private static final String FIRST_PUSHDOWN = "ApplyTableScanRedirection";

    private static final Logger LOG = Logger.get(OfferingOptimizer.class);

    private final Set<CatalogHandle> mismatched = ConcurrentHashMap.newKeySet();
    private final PlannerContext plannerContext;
    private final SessionPropertyManager sessionProperties;
    private final List<PlanOptimizer> beforePushdown;
    private final List<PlanOptimizer> fromPushdown;

    public OfferingOptimizer(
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
                        .distinct()
                        .filter(this::takesOffers)
                        .collect(toImmutableSet());
        if (catalogs.isEmpty() || !SystemSessionProperties.isAllowPushdownIntoConnectors(context.session())) {
            return run(fromPushdown, run(beforePushdown, plan, context), context);
        }
        Planning planning = new Planning(
                plannerContext,
                context.session(),
                catalogs,
                context.symbolAllocator(),
                context.idAllocator(),
                new HashMap<>(),
                new HashMap<>());
        // Two-stage aggregation runs in one pass only. That is the late one if there are subqueries, since it would
        // hide their correlations from Trino's rules.
        boolean subqueries = PlanNodeSearcher.searchFrom(plan)
                .whereIsInstanceOfAny(ApplyNode.class, CorrelatedJoinNode.class)
                .matches();
        Planning groups = planning.offering(new Offer.Groups());
        Supplier<Context> rest = () -> new Context(
                planning.finishing(),
                context.symbolAllocator(),
                context.idAllocator(),
                context.warningCollector(),
                context.planOptimizersStatsCollector(),
                context.tableStatsProvider(),
                context.runtimeInfoProvider());
        PlanNode early = new OfferAggregations(groups, !subqueries).rewrite(plan);
        return RefusedException.attempt(() -> SingleSplitPlan.of(groups, early)).orElseGet(() -> {
            PlanNode late = new OfferAggregations(groups, subqueries).rewrite(run(beforePushdown, early, rest.get()));
            return run(fromPushdown, new OfferRows(planning.offering(new Offer.Rows())).rewrite(late), rest.get());
        });
    }

    private boolean takesOffers(CatalogHandle catalog) {
        if (sessionProperties
                .getConnectorSessionPropertyMetadata(catalog, Protocol.OFFER_PROPERTY)
                .isEmpty()) {
            return false;
        }
        boolean compatible = sessionProperties
                .getConnectorSessionPropertyMetadata(catalog, Protocol.VERSION_PROPERTY)
                .filter(version -> Objects.equals(version.getDefaultValue(), Protocol.VERSION))
                .isPresent();
        if (!compatible && mismatched.add(catalog)) {
            LOG.error("Catalog %s gets no offers, because %s", catalog.getCatalogName(), Protocol.MISMATCH);
        }
        return compatible;
    }

    private static PlanNode run(List<PlanOptimizer> optimizers, PlanNode plan, Context context) {
        PlanNode result = plan;
        for (PlanOptimizer optimizer : optimizers) {
            result = optimizer.optimize(result, context);
        }
        return result;
    }
}
