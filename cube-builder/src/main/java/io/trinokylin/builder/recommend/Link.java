package io.trinokylin.builder.recommend;

import io.trinokylin.store.model.TableName;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A table of a star, known by how it is reached.
 *
 * @param parent absent for the fact table
 * @param keys the parent's column that each of its key columns equals
 */
record Link(TableName table, Optional<Link> parent, Map<String, String> keys) {
    static Link fact(TableName table) {
        return new Link(table, Optional.empty(), Map.of());
    }

    /** Returns the tables from the fact table to this one. */
    Stream<Link> path() {
        return Stream.concat(parent.stream().flatMap(Link::path), Stream.of(this));
    }
}
