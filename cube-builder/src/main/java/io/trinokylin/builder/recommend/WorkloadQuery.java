package io.trinokylin.builder.recommend;

import io.trinokylin.store.log.QueryRequirements;
import java.util.List;
import java.util.Optional;

/**
 * A query of a workload, and how often it occurs.
 *
 * @param label where it is in its file, or its shape
 * @param requirementsList one for each of its aggregations that no cube answers yet
 * @param failure why nothing can be recommended for it
 */
public record WorkloadQuery(
        String label, long count, List<QueryRequirements> requirementsList, Optional<String> failure) {}
