package io.trinokylin.plugin.explain;

import static java.util.Comparator.comparing;

import io.trinokylin.plugin.query.Aggregation;
import io.trinokylin.plugin.query.NoMatch;
import io.trinokylin.plugin.query.StarQuery;
import io.trinokylin.store.db.SavedCube;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * An aggregation that a cube did not answer.
 *
 * @param advice gives the lines to add to the model, or none if no addition would help
 */
public record Miss(
        SavedCube cube,
        NoMatch reason,
        Optional<StarQuery> query,
        Optional<Aggregation> aggregation,
        Supplier<String> advice) {
    /**
     * Puts last the miss that a user should hear of. That is of an online cube, and can be mended. Of those it has the
     * most of the query's tables, got furthest, and needs the fewest additions.
     */
    static final Comparator<Miss> BY_NEARNESS = comparing(
                    (Miss miss) -> miss.cube().online())
            .thenComparing(Miss::canBeMended)
            .thenComparingInt(Miss::tables)
            .thenComparing(miss -> miss.reason().stage())
            .thenComparingLong(
                    miss -> miss.fits() ? 0 : -miss.advice().get().lines().count());

    int tables() {
        return query.map(star -> star.sources().size()).orElse(0);
    }

    private boolean fits() {
        return reason.stage().compareTo(NoMatch.Stage.FRESHNESS) >= 0;
    }

    boolean canBeMended() {
        return fits() || !advice.get().isEmpty();
    }

    /** Returns the start of a sentence that gives the reason. */
    String subject(boolean inPart) {
        return "cube %s %s, because ".formatted(cube.name(), inPart ? "answers only in part" : "cannot answer");
    }
}
