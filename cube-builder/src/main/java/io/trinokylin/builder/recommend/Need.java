package io.trinokylin.builder.recommend;

import io.trinokylin.builder.design.Estimates;
import io.trinokylin.store.lattice.ReadCost;
import io.trinokylin.store.log.Demand;
import io.trinokylin.store.measure.Measure;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a star needs of a cuboid.
 *
 * @param dimensions how it uses each, by their ids
 * @param large whether a measure's states are bitmaps or sketches, which go in a cube of their own so that other cuboids stay small
 */
record Need(Star star, Map<String, Demand.Role> dimensions, List<Measure> measures, boolean large) {
    long count() {
        return star.asked().count();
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
                        .filter(role -> role != Demand.Role.OTHER)
                        .map(role -> new ReadCost.Filter(role == Demand.Role.VALUES ? 1 : 0)));
        return order.containsAll(dimensions.keySet())
                        && ReadCost.beatsHive(rows, sourceRows, star.links().size() > 1)
                ? 20 + rows * (2e-5 + (large ? 1e-6 * (double) size.bytes() / (double) Math.max(1, size.rows()) : 0))
                : Double.POSITIVE_INFINITY;
    }
}
