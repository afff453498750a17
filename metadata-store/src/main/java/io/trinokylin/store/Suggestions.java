package io.trinokylin.store;

import static java.util.Comparator.comparingInt;

import com.google.common.collect.Iterables;
import java.util.Collection;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Helps with a name that was mistyped. */
public final class Suggestions {
    private Suggestions() {}

    /**
     * Returns advice for a name that is not among the valid ones: the nearest of them, or else a few to choose from.
     */
    public static String suggest(String name, Collection<String> valid) {
        return valid.stream()
                .filter(candidate -> Math.abs(candidate.length() - name.length()) <= 2
                        && distance(name, candidate) <= Math.min(2, name.length() / 2))
                .min(comparingInt(candidate -> distance(name, candidate)))
                .map(nearest -> "Did you mean " + nearest + "?")
                .orElseGet(() -> valid.isEmpty()
                        ? "There is none"
                        : "Use one of: " + String.join(", ", Iterables.limit(valid, 30))
                                + (valid.size() > 30 ? ", ..." : ""));
    }

    private static int distance(String left, String right) {
        return LevenshteinDistance.getDefaultInstance().apply(left, right);
    }
}
