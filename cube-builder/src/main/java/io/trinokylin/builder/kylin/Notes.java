package io.trinokylin.builder.kylin;

import io.trinokylin.store.BadInputException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** What a conversion could not carry over, or changed. */
final class Notes {
    private final Set<String> lines = new LinkedHashSet<>();

    void add(String line) {
        lines.add(line);
    }

    void lost(String what, String why) {
        add("Not carried over: %s: %s".formatted(what, why));
    }

    /** Converts a part, and notes it by name if that fails. */
    <T> Optional<T> attempt(String what, Supplier<T> conversion) {
        try {
            return Optional.of(conversion.get());
        } catch (BadInputException e) {
            lost(what, String.valueOf(e.getMessage()));
            return Optional.empty();
        }
    }

    List<String> lines() {
        return List.copyOf(lines);
    }
}
