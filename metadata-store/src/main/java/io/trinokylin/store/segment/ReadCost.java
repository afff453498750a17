package io.trinokylin.store.segment;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Estimates how much of a cuboid a query reads. */
public final class ReadCost {
    /** The unit of pruning and of caching in a cuboid's files. */
    public static final int ROW_GROUP_ROWS = 32_768;

    private static final double KEPT_BY_VALUE = 0.05;
    private static final double KEPT_BY_RANGE = 0.4;
    private static final double WORTH_WITHOUT_JOINS = 0.5;

    private ReadCost() {}

    /** A condition on a dimension: so many values or, if none, a range. */
    public record Filter(int values) {}

    /**
     * Conditions prune row groups for as long as they follow the sort order, and only equalities let the next one prune
     * too.
     */
    public static double rowsRead(double rows, List<String> order, Function<String, Optional<Filter>> filters) {
        double kept = rows;
        for (String dimension : order) {
            Optional<Filter> filter = filters.apply(dimension);
            if (filter.isEmpty() || filter.get().values() == 0) {
                kept *= filter.isEmpty() ? 1 : KEPT_BY_RANGE;
                break;
            }
            kept *= Math.min(1, KEPT_BY_VALUE * filter.get().values());
        }
        return Math.max(kept, Math.min(rows, ROW_GROUP_ROWS));
    }

    /**
     * A table index or a cuboid with nearly as many rows as the source is no gain, unless it prunes or saves a join.
     */
    public static boolean beatsHive(double rowsRead, double sourceRows, boolean joins) {
        return rowsRead <= Math.max(joins ? sourceRows : sourceRows * WORTH_WITHOUT_JOINS, 4.0 * ROW_GROUP_ROWS);
    }
}
