package io.trinokylin.store.job;

import java.time.Instant;
import java.util.Optional;

/**
 * A piece of a job that is not done twice.
 *
 * @param sourceRows how many rows of the fact table it read
 */
public record JobStep(String name, Instant startedAt, Optional<Instant> endedAt, long sourceRows) {}
