package io.trinokylin.store.segment;

/** A 128-bit number: the hash of one row, or the sum of several rows' hashes. */
public record Checksum(long high, long low) {
    public static final Checksum ZERO = new Checksum(0, 0);

    public Checksum plus(Checksum other) {
        long sum = low + other.low;
        return new Checksum(high + other.high + (Long.compareUnsigned(sum, low) < 0 ? 1 : 0), sum);
    }
}
