package io.trinokylin.plugin.query;

import java.math.BigDecimal;
import java.math.MathContext;

/**
 * How an answer's rows are divided, among those of the partitions that its query can touch.
 *
 * @param source an estimate, since new files have not been read
 * @param sourceBytes the size of the files that are left to the source
 */
public record SourceShare(double cube, double source, long sourceBytes) {
    public static final SourceShare NONE = new SourceShare(0, 0, 0);

    /** Beyond this, merging two kinds of rows costs more than the cube saves. */
    private static final double MOST = 0.9;

    /** For less than this, neither way costs anything. */
    private static final long LEAST_BYTES = 32 << 10;

    public double fraction() {
        return source == 0 ? 0 : source / (source + cube);
    }

    public boolean isNearlyAll() {
        return fraction() > MOST && sourceBytes > LEAST_BYTES;
    }

    @Override
    public String toString() {
        return new BigDecimal(100 * fraction())
                        .round(new MathContext(2))
                        .stripTrailingZeros()
                        .toPlainString() + "%";
    }
}
