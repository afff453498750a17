package io.trinokylin.plugin.match;

import io.trinokylin.plugin.catalog.BuiltSegment;
import io.trinokylin.plugin.read.Rollup;
import java.util.List;
import java.util.Set;

/**
 * A roll-up, and what it reads from each segment that may have a row for it.
 *
 * @param skipped the segments that have no cuboid for it, and whose rows it therefore lacks
 */
public record Match(Rollup rollup, List<Choice> choices, Set<BuiltSegment> skipped) {}
