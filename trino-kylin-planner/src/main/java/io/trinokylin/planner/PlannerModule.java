package io.trinokylin.planner;

import com.google.inject.Binder;
import com.google.inject.Scopes;
import io.airlift.configuration.AbstractConfigurationAwareModule;
import io.trino.server.ServerConfig;
import io.trino.sql.planner.PlanOptimizers;
import org.weakref.jmx.guice.ExportBinder;

/** Replaces the coordinator's list of optimizers. */
public final class PlannerModule extends AbstractConfigurationAwareModule {
    @Override
    protected void setup(Binder binder) {
        if (buildConfigObject(PlannerConfig.class).isEnabled()
                && buildConfigObject(ServerConfig.class).isCoordinator()) {
            binder.bind(PlanOptimizers.class).to(OfferingPlanOptimizers.class).in(Scopes.SINGLETON);
            OneFragment.install(binder);
            binder.bind(PlannerStats.class).in(Scopes.SINGLETON);
            ExportBinder.newExporter(binder).export(PlannerStats.class).as(_ -> "io.trinokylin:name=Planner");
        }
    }
}
