package io.trinokylin.store.job;

import io.trinokylin.store.BadInputException;
import io.trinokylin.store.model.Model;
import io.trinokylin.store.model.TimeAxis;
import io.trinokylin.store.time.TimeRange;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a job is to achieve. It names no steps: whoever runs it works them out from the store and the source as they
 * are.
 *
 * @param cuboids ids of the cuboids to act on; none means all
 * @param settings overrides of the cube's settings
 */
public record JobRequest(
        Action action,
        Optional<LocalDateTime> from,
        Optional<LocalDateTime> to,
        List<String> cuboids,
        Map<String, String> settings) {
    public enum Action {
        BUILD,
        RESERVE,
        REFRESH,
        MERGE,
        PURGE,
        SYNC;

        public boolean readsSource() {
            return this == BUILD || this == REFRESH || this == SYNC;
        }
    }

    /** Returns whether the request reads or keeps stored files, and so needs to know which of them are damaged. */
    public boolean usesStoredFiles() {
        return action != Action.RESERVE && (action != Action.PURGE || !cuboids.isEmpty());
    }

    public static JobRequest of(Action action) {
        return new JobRequest(action, Optional.empty(), Optional.empty(), List.of(), Map.of());
    }

    /** Returns the range that the request is limited to, checked against the model's partition column. */
    public Optional<TimeRange> range(Model model) {
        if (from.isEmpty() && to.isEmpty()) {
            return Optional.empty();
        }
        TimeAxis axis = model.time()
                .orElseThrow(() -> new BadInputException(
                        "Model %s has no partition column, so it is always loaded in full. Leave the range out"
                                .formatted(model.name())));
        return Optional.of(
                axis.check(new TimeRange(from.orElse(TimeRange.ALL.start()), to.orElse(TimeRange.ALL.end()))));
    }
}
