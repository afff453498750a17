package io.trinokylin.planner;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;

/** The add-on's properties, in the server's config.properties. */
public final class PlannerConfig {
    private boolean enabled = true;

    public boolean isEnabled() {
        return enabled;
    }

    @Config("kylin.planner.enabled")
    @ConfigDescription("Set to false to plan queries as Trino does without the add-on")
    public PlannerConfig setEnabled(boolean enabled) {
        this.enabled = enabled;
        return this;
    }
}
