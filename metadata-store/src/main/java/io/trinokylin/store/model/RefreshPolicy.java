package io.trinokylin.store.model;

import io.trinokylin.store.time.Interval;
import java.util.List;
import java.util.Optional;

/**
 * How a cube follows its source.
 *
 * @param gracePeriod how long a successful freshness check stands
 * @param volatileRange the newest stretch of data, which is never merged automatically
 * @param retention how far back from the newest segment's end segments are kept
 * @param holdOffline whether the cube starts offline, so that it answers nothing while history loads
 */
public record RefreshPolicy(
        Optional<Interval> gracePeriod,
        List<Interval> autoMerge,
        Optional<Interval> volatileRange,
        Optional<Interval> retention,
        boolean holdOffline) {}
