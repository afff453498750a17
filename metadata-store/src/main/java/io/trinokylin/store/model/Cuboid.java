package io.trinokylin.store.model;

import io.trinokylin.store.Ids;
import java.util.List;

/**
 * A combination of dimensions that is aggregated in advance.
 *
 * @param dimensions ids, in the order that its files are sorted by
 * @param index whether it is a table index: it stores no measure, only how often each row occurs
 */
public record Cuboid(List<String> dimensions, boolean index) {
    public static Cuboid of(List<String> dimensions) {
        return new Cuboid(dimensions, false);
    }

    /** Returns a short name that does not depend on the sort order. */
    public String id() {
        return (index ? "t" : "")
                + Ids.digest(dimensions.stream().sorted().toList()).substring(0, 8);
    }
}
