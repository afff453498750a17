package io.trinokylin.planner;

import io.airlift.stats.CounterStat;
import org.weakref.jmx.Managed;
import org.weakref.jmx.Nested;

/** The add-on's figures for JMX. */
public final class PlannerStats {
    @Managed
    @Nested
    public CounterStat getOfferErrors() {
        return RefusedException.ERRORS;
    }
}
