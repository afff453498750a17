package io.trinokylin.builder.recommend;

import io.trinokylin.builder.design.Estimates;
import io.trinokylin.store.log.QueryRequirements;
import io.trinokylin.store.model.Measure;
import io.trinokylin.store.segment.ReadCost;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a star needs of a cuboid.
 *
 * @param dimensions how it uses each, by their ids
 * @param large whether a measure's states are bitmaps or sketches, which go in a cube of their own so that other
 *     cuboids stay small
 */
record CuboidRequirements(
        Star star, Map<String, QueryRequirements.Usage> dimensions, List<Measure> measures, boolean large) {
    long count() {
        return star.query().count();
    }

    /** Returns a rough time on Hive, in milliseconds. */
    double hiveMillis(double sourceRows) {
        return 60 + sourceRows * star.links().size() * 1e-5;
    }

    /** Returns a rough time on a cuboid, which is infinite if that would not answer. */
    double millis(List<String> order, Estimates.Size size, double sourceRows) {
        double rows = ReadCost.rowsRead(
                (double) size.rows(),
                order,
                id -> Optional.ofNullable(dimensions.get(id))
                        .filter(role -> role != QueryRequirements.Usage.OTHER)
                        .map(role -> new ReadCost.Filter(role == QueryRequirements.Usage.VALUES ? 1 : 0)));
        return order.containsAll(dimensions.keySet())
                        && ReadCost.beatsHive(rows, sourceRows, star.links().size() > 1)
                ? 20 + rows * (2e-5 + (large ? 1e-6 * (double) size.bytes() / (double) Math.max(1, size.rows()) : 0))
                : Double.POSITIVE_INFINITY;
    }
}
