package io.trinokylin.store.model;

import io.trinokylin.store.Ids;
import java.util.List;

/** A combination of dimensions that is aggregated in advance. The ids are in the order that its files are sorted by. */
public record Cuboid(List<String> dimensions) {
    /** Returns a short name that does not depend on the sort order. */
    public String id() {
        return Ids.digest(dimensions.stream().sorted().toList()).substring(0, 8);
    }
}
