package io.trinokylin.planner;

import io.airlift.log.Logger;
import io.airlift.stats.CounterStat;
import io.trino.spi.ErrorType;
import io.trino.spi.TrinoException;
import io.trinokylin.offer.Reply;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * An offer cannot be made, or the connector does not take it. The message says why, and holds no value of the query.
 */
final class RefusedException extends RuntimeException {
    private static final Logger LOG = Logger.get(RefusedException.class);

    /** The offers that ended in an unexpected exception. */
    static final CounterStat ERRORS = new CounterStat();

    private final transient Optional<Reply.Refusal> reply;

    RefusedException(String reason) {
        this(reason, Optional.empty());
    }

    RefusedException(Reply.Refusal reply) {
        this(reply.reason(), Optional.of(reply));
    }

    private RefusedException(String reason, Optional<Reply.Refusal> reply) {
        super(reason, null, false, false);
        this.reply = reply;
    }

    /** Returns the connector's reply, if the offer got as far as one. */
    Optional<Reply.Refusal> reply() {
        return reply;
    }

    boolean partPossible() {
        return reply.filter(Reply.Refusal::partPossible).isPresent();
    }

    static void unless(boolean condition, String reason) {
        if (!condition) {
            throw new RefusedException(reason);
        }
    }

    /** Runs an offer, and returns nothing if it is refused. */
    static <T> Optional<T> attempt(Supplier<T> offer) {
        return attempt(offer, _ -> {});
    }

    /** Runs an offer, and reports a refusal. An offer that fails counts as refused, so the query still runs. */
    static <T> Optional<T> attempt(Supplier<T> offer, Consumer<RefusedException> onRefusal) {
        try {
            return Optional.of(offer.get());
        } catch (RefusedException e) {
            onRefusal.accept(e);
        } catch (RuntimeException | StackOverflowError e) {
            // A connector's own error comes up again when the scan is planned as usual.
            if (!(e instanceof TrinoException known) || known.getErrorCode().getType() == ErrorType.INTERNAL_ERROR) {
                LOG.error(e, "An offer to a kylin catalog failed, so the query is planned without it");
                ERRORS.update(1);
            }
        }
        return Optional.empty();
    }
}
