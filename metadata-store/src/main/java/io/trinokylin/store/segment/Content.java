package io.trinokylin.store.segment;

import java.util.Optional;

/**
 * A count and a checksum of rows, which depend neither on their order nor on how they are spread over files.
 *
 * @param hash absent for rows that were read in format 1, whose checksum took some different values for the same
 */
public record Content(long rows, Optional<Checksum> hash) {
    public static final Content EMPTY = new Content(0, Optional.of(Checksum.ZERO));

    public Content plus(Content other) {
        return new Content(rows + other.rows, hash.flatMap(own -> other.hash.map(own::plus)));
    }

    /** Returns whether the two are known to stand for the same rows. */
    public boolean sameRowsAs(Content other) {
        return hash.isPresent() && equals(other);
    }
}
