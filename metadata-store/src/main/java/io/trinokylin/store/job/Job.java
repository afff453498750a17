package io.trinokylin.store.job;

import java.time.Instant;
import java.util.Optional;

/**
 * One request on one cube.
 *
 * @param progress from 0 to 1
 * @param leaseUntil when a running job counts as abandoned, unless its builder speaks up
 */
public record Job(
        long id,
        String project,
        String cube,
        JobRequest request,
        JobStatus status,
        double progress,
        Optional<String> error,
        Instant leaseUntil,
        Instant createdAt,
        Optional<Instant> startedAt,
        Optional<Instant> endedAt) {
    public boolean abandoned() {
        return status == JobStatus.RUNNING && leaseUntil.isBefore(Instant.now());
    }
}
