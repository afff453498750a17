package io.trinokylin.plugin.match;

import io.trino.spi.predicate.Domain;
import io.trinokylin.plugin.expr.Condition;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.storage.CuboidWriter;
import io.trinokylin.store.segment.StoredTable;
import java.util.List;
import java.util.Optional;

/** Estimates how much of a cuboid a query reads. */
final class Cost {
    private static final double KEPT_BY_VALUE = 0.05;
    private static final double KEPT_BY_RANGE = 0.4;

    private static final double WORTH_WITHOUT_JOINS = 0.5;

    private Cost() {}

    /** A table index or a cuboid with nearly as many rows as the source is no gain, unless it prunes or saves a join. */
    static void checkCheaperThanHive(CubeAnswer answer) throws NoMatch {
        double sourceRows = (double) answer.choices().stream()
                .mapToLong(choice -> choice.segment().sourceRows())
                .sum();
        double worth = answer.query().sources().size() > 1 ? sourceRows : sourceRows * WORTH_WITHOUT_JOINS;
        if (answer.rowsRead() > Math.max(worth, 4.0 * CuboidWriter.ROW_GROUP_ROWS)) {
            throw new NoMatch(
                    NoMatch.Stage.FRESHNESS,
                    "it would read about %.0f rows, for %.0f in Hive, which is cheaper. Add a smaller cuboid, or one that is sorted by the filtered columns",
                    answer.rowsRead(),
                    sourceRows);
        }
    }

    /** Conditions prune row groups for as long as they follow the sort order, and only equalities let the next one prune too. */
    static double rowsRead(StoredTable cuboid, List<Condition> conditions) {
        double rows = (double) cuboid.rows();
        double floor = Math.min(rows, CuboidWriter.ROW_GROUP_ROWS);
        for (String dimension : cuboid.dimensions()) {
            Optional<Domain> domain = conditions.stream()
                    .filter(condition -> condition.expression() instanceof Expr.Field field
                            && field.name().equals(dimension))
                    .map(Condition::domain)
                    .findFirst();
            if (domain.isEmpty()) {
                break;
            }
            if (!domain.get().isNullableDiscreteSet()) {
                return Math.max(floor, rows * KEPT_BY_RANGE);
            }
            rows *= Math.min(
                    1,
                    KEPT_BY_VALUE
                            * Math.max(
                                    1,
                                    domain.get()
                                            .getNullableDiscreteSet()
                                            .getNonNullValues()
                                            .size()));
        }
        return Math.max(floor, rows);
    }
}
