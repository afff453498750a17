package io.trinokylin.store.segment;

/**
 * The least and the greatest value of a column of times in some rows, in the column's own unit. A timestamp counts
 * whole microseconds, and one with a zone whole milliseconds.
 *
 * @param min above max if every value is NULL
 */
public record Extent(long min, long max, boolean nulls) {
    public static final Extent EMPTY = new Extent(Long.MAX_VALUE, Long.MIN_VALUE, false);

    public Extent span(Extent other) {
        return new Extent(Math.min(min, other.min), Math.max(max, other.max), nulls || other.nulls);
    }
}
