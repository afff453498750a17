package io.trinokylin.builder.yaml;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;

import io.trinokylin.store.BadInputException;
import java.util.LinkedHashSet;
import java.util.Set;

/** Collects what is wrong with one file. */
public final class Problems {
    /** The name of text that no user has seen, whose problems therefore get no line. */
    public static final String GENERATED = "generated";

    private record Problem(int line, String message) {}

    private final String file;
    private final Set<Problem> found = new LinkedHashSet<>();

    public Problems(String file) {
        this.file = file;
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
                .map(problem -> (file.equals(GENERATED) ? "" : file + ":" + problem.line() + ": ") + problem.message())
                .collect(joining("\n")));
    }
}
