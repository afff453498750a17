package io.trinokylin.planner;

import com.google.inject.Inject;
import io.trino.cost.CostCalculator;
import io.trino.cost.CostComparator;
import io.trino.cost.ScalarStatsCalculator;
import io.trino.cost.StatsCalculator;
import io.trino.cost.TaskCountEstimator;
import io.trino.execution.TaskManagerConfig;
import io.trino.metadata.SessionPropertyManager;
import io.trino.split.PageSourceManager;
import io.trino.split.SplitManager;
import io.trino.sql.PlannerContext;
import io.trino.sql.planner.NodePartitioningManager;
import io.trino.sql.planner.PlanOptimizers;
import io.trino.sql.planner.RuleStatsRecorder;
import io.trino.sql.planner.optimizations.PlanOptimizer;
import java.util.List;

/** Trino's optimizers, run by an {@link OfferingOptimizer}. */
final class OfferingPlanOptimizers extends PlanOptimizers {
    private final List<PlanOptimizer> optimizers;

    @Inject
    OfferingPlanOptimizers(
            PlannerContext plannerContext,
            TaskManagerConfig taskManagerConfig,
            SplitManager splitManager,
            PageSourceManager pageSourceManager,
            StatsCalculator statsCalculator,
            ScalarStatsCalculator scalarStatsCalculator,
            CostCalculator costCalculator,
            @CostCalculator.EstimatedExchanges CostCalculator costCalculatorWithExchanges,
            CostComparator costComparator,
            TaskCountEstimator taskCountEstimator,
            NodePartitioningManager nodePartitioningManager,
            RuleStatsRecorder ruleStats,
            SessionPropertyManager sessionProperties) {
        super(
                plannerContext,
                taskManagerConfig,
                splitManager,
                pageSourceManager,
                statsCalculator,
                scalarStatsCalculator,
                costCalculator,
                costCalculatorWithExchanges,
                costComparator,
                taskCountEstimator,
                nodePartitioningManager,
                ruleStats);
        this.optimizers = List.of(new OfferingOptimizer(plannerContext, sessionProperties, super.getPlanOptimizers()));
    }

    @Override
    public List<PlanOptimizer> getPlanOptimizers() {
        return optimizers;
    }
}
