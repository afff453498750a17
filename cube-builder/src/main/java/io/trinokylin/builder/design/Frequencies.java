package io.trinokylin.builder.design;

/**
 * How often the values of a sample occur in it.
 *
 * @param once how many values occur exactly once, and likewise for the others
 */
record Frequencies(int distinct, int once, int twice, int thrice) {
    /** Counts well-mixed hashes. */
    static Frequencies of(long[] hashes) {
        int mask = Integer.highestOneBit(hashes.length + 1) * 4 - 1;
        long[] keys = new long[mask + 1];
        int[] counts = new int[mask + 1];
        int[] reached = new int[5];
        for (long hash : hashes) {
            int slot = (int) (hash >>> 32) & mask;
            while (counts[slot] != 0 && keys[slot] != hash) {
                slot = (slot + 1) & mask;
            }
            keys[slot] = hash;
            if (counts[slot] < 4) {
                reached[++counts[slot]]++;
            }
        }
        return new Frequencies(reached[1], reached[1] - reached[2], reached[2] - reached[3], reached[3] - reached[4]);
    }

    /**
     * Returns how many values all the rows have, given the share of them that was sampled. It fits Fisher's model of
     * unseen species, in which the values' rates follow a gamma distribution, and assumes equal rates unless the sample
     * clearly shows skew.
     */
    double extrapolate(double share) {
        double more = 1 / share - 1;
        if (twice == 0 || once == 0) {
            // Without a repeat the values are unique. Otherwise this is Chao's lower bound.
            return distinct + once * (once == distinct ? more : Math.min(more, (once - 1) / 2.0));
        }
        double ratio = 2.0 * twice / once;
        double skew = Math.clamp(3 * (thrice - 2 * Math.sqrt(thrice + 1.0)) / twice - ratio, 1e-9, 1);
        double shape = ratio / skew - 1;
        double logGrowth = Math.log1p(skew * more);
        return distinct + once / skew * (Math.abs(shape) < 1e-9 ? logGrowth : -Math.expm1(-shape * logGrowth) / shape);
    }
}
