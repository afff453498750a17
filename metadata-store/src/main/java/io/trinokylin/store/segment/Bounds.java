package io.trinokylin.store.segment;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;

/**
 * The least and greatest value of a column, for types that are whole numbers or text underneath.
 *
 * @param min absent, as is max, if every value is NULL
 */
public record Bounds(boolean numeric, Optional<String> min, Optional<String> max, boolean nulls) {
    /**
     * Returns the key of the bounds that tell whether arithmetic on a column is exact. They are kept for the arguments
     * of measures, and for numbers among the dimensions. They are whole numbers: a decimal's without its point, and a
     * floating-point number's rounded outwards. The least or the greatest long stands for no bound.
     */
    public static String ofValues(String column) {
        return "values_" + column;
    }

    public Bounds span(Bounds other) {
        Comparator<String> order = numeric
                ? comparingLong(Long::parseLong)
                : comparing(text -> text.getBytes(UTF_8), Arrays::compareUnsigned);
        return new Bounds(
                numeric,
                Streams.concat(min.stream(), other.min.stream()).min(order),
                Streams.concat(max.stream(), other.max.stream()).max(order),
                nulls || other.nulls);
    }

    /** Returns the bounds of two sets of rows together. A dimension that either does not bound has none. */
    public static Map<String, Bounds> span(Map<String, Bounds> left, Map<String, Bounds> right) {
        return left.entrySet().stream()
                .filter(entry -> right.containsKey(entry.getKey()))
                .collect(toImmutableMap(
                        Map.Entry::getKey, entry -> entry.getValue().span(requireNonNull(right.get(entry.getKey())))));
    }
}
