package io.trinokylin.store.segment;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.util.Map;
import java.util.Optional;

/**
 * What some source rows hold. It depends neither on their order nor on how they are spread over files.
 *
 * @param hash absent for rows that were read in format 1, whose checksum took some different values for the same
 * @param extents by the id of a column that a dimension cuts into buckets. A column that is missing may have any value
 */
public record Content(long rows, Optional<Checksum> hash, Map<String, Extent> extents) {
    public static final Content EMPTY = new Content(0, Optional.of(Checksum.ZERO), Map.of());

    public Content {
        // Format 1 has no extents.
        extents = requireNonNullElse(extents, Map.of());
    }

    public Content plus(Content other) {
        Map<String, Extent> both = Maps.toMap(
                Sets.filter(
                        Sets.union(extents.keySet(), other.extents.keySet()),
                        column -> extent(column).isPresent()
                                && other.extent(column).isPresent()),
                column -> extent(column).orElseThrow().span(other.extent(column).orElseThrow()));
        return new Content(rows + other.rows, hash.flatMap(own -> other.hash.map(own::plus)), both);
    }

    public Optional<Extent> extent(String column) {
        return rows == 0 ? Optional.of(Extent.EMPTY) : Optional.ofNullable(extents.get(column));
    }

    /** Returns whether the two are known to stand for the same rows. */
    public boolean sameRowsAs(Content other) {
        return hash.isPresent() && hash.equals(other.hash) && rows == other.rows;
    }
}
