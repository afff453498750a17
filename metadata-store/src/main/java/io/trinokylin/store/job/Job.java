package io.trinokylin.store.job;

import java.time.Instant;
import java.util.Optional;

/**
 * One request on one cube.
 *
 * @param progress from 0 to 1
 * @param abandoned whether it is running and its builder has been silent for longer than its lease
 */
public record Job(
        long id,
        String project,
        String cube,
        JobRequest request,
        JobStatus status,
        double progress,
        Optional<String> error,
        boolean abandoned,
        Instant createdAt,
        Optional<Instant> startedAt,
        Optional<Instant> endedAt) {}
