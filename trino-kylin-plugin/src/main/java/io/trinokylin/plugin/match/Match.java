package io.trinokylin.plugin.match;

import io.trinokylin.plugin.catalog.BuiltSegment;
import io.trinokylin.plugin.query.Edges;
import io.trinokylin.plugin.read.Rollup;
import java.util.List;
import java.util.Set;

/**
 * A roll-up, and what it reads from each segment that may have a row for it.
 *
 * @param skipped the segments that have no cuboid for it, and whose rows it therefore lacks
 * @param edges the time buckets whose rows it lacks
 * @param buckets describes the buckets that it reads, and the edges
 */
public record Match(
        Rollup rollup, List<Choice> choices, Set<BuiltSegment> skipped, List<Edges> edges, List<String> buckets) {}
