package io.trinokylin.store.yaml;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import io.trinokylin.store.BadInputException;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Set;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Collects what is wrong with one file. */
public final class Problems {
    private record Problem(int line, String message) {}

    private final String file;
    private final Set<Problem> found = new LinkedHashSet<>();

    public Problems(String file) {
        this.file = file;
    }

    /** Returns advice for a name that is not among the valid ones: the nearest of them, or else a few to choose from. */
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

    void add(int line, String message) {
        found.add(new Problem(line, message));
    }

    public int count() {
        return found.size();
    }

    /** Throws an error that lists every problem, if there is any. */
    public void check() {
        if (!found.isEmpty()) {
            throw failure();
        }
    }

    public BadInputException failure() {
        return new BadInputException(found.stream()
                .sorted(comparingInt(Problem::line))
                .map(problem -> file + ":" + problem.line() + ": " + problem.message())
                .collect(joining("\n")));
    }
}
