package io.trinokylin.plugin.query;

import static java.util.Locale.ENGLISH;

import java.util.Optional;
import java.util.regex.Pattern;

/**
 * What the add-on promises about the use of an offered aggregation's rows.
 *
 * @param limit for TOP, how many
 */
public record Wanted(Kind kind, int limit) {
    public static final Wanted GROUPS = new Wanted(Kind.GROUPS, 0);

    /** How the rows are used. */
    public enum Kind {
        /** As any aggregation's are. */
        GROUPS,
        /** Only those with the greatest values of the one aggregate are used, NULL counting as the least. */
        TOP,
        /** There is no aggregation. The keys are the query's columns, and each row is wanted as often as it occurs. */
        ROWS
    }

    /** Reads {@code groups}, {@code rows} or {@code top N}. */
    public static Optional<Wanted> parse(String text) {
        return Pattern.compile("groups|rows|top (\\d{1,9})")
                .matcher(text)
                .results()
                .filter(match -> match.group().equals(text))
                .findFirst()
                .map(match -> match.group(1) == null
                        ? new Wanted(Kind.valueOf(text.toUpperCase(ENGLISH)), 0)
                        : new Wanted(Kind.TOP, Integer.parseInt(match.group(1))));
    }
}
