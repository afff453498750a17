package io.trinokylin.store.segment;

/** A count and a checksum of rows, which depend neither on their order nor on how they are spread over files. */
public record Content(long rows, long checksum) {
    public static final Content EMPTY = new Content(0, 0);

    public Content plus(Content other) {
        return new Content(rows + other.rows, checksum + other.checksum);
    }
}
