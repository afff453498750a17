package io.trinokylin.planner;

import io.airlift.log.Logger;
import io.airlift.stats.CounterStat;
import io.trino.spi.ErrorType;
import io.trino.spi.TrinoException;
import java.util.Optional;
import java.util.function.Supplier;

/** An offer cannot be made, or the connector does not want it. */
final class Refused extends RuntimeException {
    private static final Logger LOG = Logger.get(Refused.class);

    /** The offers that ended in an unexpected exception. */
    static final CounterStat ERRORS = new CounterStat();

    Refused() {
        super(null, null, false, false);
    }

    static void unless(boolean condition) {
        if (!condition) {
            throw new Refused();
        }
    }

    /** Runs an offer, and returns nothing if it is refused. An offer that fails leaves the plan as it was too, so the query still runs. */
    static <T> Optional<T> attempt(Supplier<T> offer) {
        try {
            return Optional.of(offer.get());
        } catch (Refused e) {
            return Optional.empty();
        } catch (RuntimeException | StackOverflowError e) {
            // A connector's own error comes up again when the scan is planned as usual.
            if (!(e instanceof TrinoException known) || known.getErrorCode().getType() == ErrorType.INTERNAL_ERROR) {
                LOG.error(e, "An offer to a kylin catalog failed, so the query is planned without it");
                ERRORS.update(1);
            }
            return Optional.empty();
        }
    }
}
