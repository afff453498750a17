package io.trinokylin.planner;

import java.util.Optional;
import java.util.function.Supplier;

/** An offer cannot be made, or the connector does not want it. */
final class Refused extends RuntimeException {
    Refused() {
        super(null, null, false, false);
    }

    static void unless(boolean condition) {
        if (!condition) {
            throw new Refused();
        }
    }

    /** Runs an offer, and returns nothing if it is refused. */
    static <T> Optional<T> attempt(Supplier<T> offer) {
        try {
            return Optional.of(offer.get());
        } catch (Refused e) {
            return Optional.empty();
        }
    }
}
