package io.trinokylin.planner;

import static java.util.Comparator.comparing;

import io.airlift.log.Logger;
import io.airlift.stats.CounterStat;
import io.trino.spi.ErrorType;
import io.trino.spi.TrinoException;
import io.trinokylin.offer.Reply;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * An offer cannot be made, or the connector does not take it. The message says why, and holds no value of the query.
 */
final class RefusedException extends RuntimeException {
    private static final Logger LOG = Logger.get(RefusedException.class);

    /** The reason for a plan that has nothing to offer, which no user needs to hear. */
    static final String NO_FACTS = "it has no further fact table to offer";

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

    /**
     * Returns the result of the first offer that is taken. Otherwise throws the first refusal, or one that allows a
     * part.
     */
    static <T> T firstOf(Stream<Supplier<T>> offers) {
        List<RefusedException> refusals = new ArrayList<>();
        for (Iterator<Supplier<T>> each = offers.iterator(); each.hasNext(); ) {
            Optional<T> taken = attempt(each.next(), refusals::add);
            if (taken.isPresent()) {
                return taken.get();
            }
        }
        throw refusals.stream()
                .max(comparing(RefusedException::partPossible))
                .orElseGet(() -> new RefusedException(NO_FACTS));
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
