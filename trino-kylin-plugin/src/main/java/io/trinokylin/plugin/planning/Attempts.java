package io.trinokylin.plugin.planning;

import io.airlift.log.Logger;
import io.trino.spi.TrinoException;
import io.trinokylin.plugin.catalog.BuiltCube;
import io.trinokylin.plugin.explain.Miss;
import io.trinokylin.plugin.explain.Outcomes;
import io.trinokylin.plugin.query.NoMatch;
import io.trinokylin.store.task.ErrorCodes;
import java.util.Optional;
import java.util.function.BiFunction;

/** Runs attempts to use a cube, and records why they fail. No failure of one reaches the query. */
public final class Attempts {
    private static final Logger LOG = Logger.get(Attempts.class);

    /** Something that a cube may turn out not to be fit for. */
    public interface Attempt<T> {
        T run() throws NoMatch;
    }

    private final String queryId;
    private final Outcomes outcomes;
    private final BiFunction<BuiltCube, NoMatch, Miss> describe;
    private Optional<NoMatch> nearestMiss = Optional.empty();

    public Attempts(QueryContext context) {
        this(
                context.session().getQueryId(),
                context.outcomes(),
                (cube, reason) -> new Miss(cube.saved(), reason, Optional.empty(), Optional.empty(), () -> ""));
    }

    Attempts(String queryId, Outcomes outcomes, BiFunction<BuiltCube, NoMatch, Miss> describe) {
        this.queryId = queryId;
        this.outcomes = outcomes;
        this.describe = describe;
    }

    /**
     * Returns the attempt's result, if it has one. If the source refuses a table here, it will tell the user itself.
     */
    public <T> Optional<T> run(BuiltCube cube, Attempt<T> attempt) {
        try {
            return Optional.of(attempt.run());
        } catch (NoMatch | RuntimeException e) {
            NoMatch reason = switch (e) {
                case NoMatch own -> own;
                case TrinoException known ->
                    new NoMatch(
                            NoMatch.Stage.FRESHNESS,
                            known.getErrorCode().getCode() == ErrorCodes.STORAGE_ERROR
                                    ? "its storage fails: %s"
                                    : "Hive refuses: %s",
                            String.valueOf(e.getMessage()));
                default -> {
                    LOG.error(
                            e,
                            "Matching query %s with cube %s failed, so it does not use the cube",
                            queryId,
                            cube.saved().name());
                    outcomes.matchingFailed();
                    yield new NoMatch(
                            NoMatch.Stage.FRESHNESS, "matching met an internal error, which the coordinator's log has");
                }
            };

            outcomes.miss(cube.model().fact(), describe.apply(cube, reason));
            if (nearestMiss.isEmpty()
                    || reason.stage().compareTo(nearestMiss.get().stage()) > 0) {
                nearestMiss = Optional.of(reason);
            }
            return Optional.empty();
        }
    }

    /** Returns the reason of the failed attempt that got furthest. */
    Optional<NoMatch> nearestMiss() {
        return nearestMiss;
    }
}
