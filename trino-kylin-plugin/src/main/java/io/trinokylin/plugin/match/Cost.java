package io.trinokylin.plugin.match;

import io.trinokylin.plugin.expr.Condition;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.query.NoMatch;
import io.trinokylin.store.segment.ReadCost;
import io.trinokylin.store.segment.StoredTable;
import java.util.List;

/** Applies {@link ReadCost} to a query. */
public final class Cost {
    private Cost() {}

    public static void checkCheaperThanSource(CubeAnswer answer) throws NoMatch {
        long sourceRows = answer.choices().stream()
                .mapToLong(choice -> choice.segment().sourceRows())
                .sum();
        if (!ReadCost.beatsHive(
                answer.rowsRead(), (double) sourceRows, answer.query().sources().size() > 1)) {
            throw new NoMatch(
                    NoMatch.Stage.FRESHNESS,
                    "it would read so many rows that Hive is cheaper. Add a smaller cuboid, or one that is sorted by the filtered columns");
        }
    }

    static double rowsRead(StoredTable cuboid, List<Condition> conditions) {
        return ReadCost.rowsRead(
                (double) cuboid.rows(),
                cuboid.dimensions(),
                dimension -> conditions.stream()
                        .filter(condition -> condition.expression() instanceof Expr.Field field
                                && (field.name().equals(dimension)
                                        || field.relation().equals(Routes.bucketRelation(dimension))))
                        .map(Condition::domain)
                        .findFirst()
                        .map(domain -> new ReadCost.Filter(
                                domain.isNullableDiscreteSet()
                                        ? Math.max(
                                                1,
                                                domain.getNullableDiscreteSet()
                                                        .getNonNullValues()
                                                        .size())
                                        : 0)));
    }
}
