package io.trinokylin.store.measure;

/** A partial aggregate that can be merged. */
public enum StateKind {
    COUNT,
    SUM,
    MIN,
    MAX,
    /** The count, the mean and the sum of squared deviations. */
    MOMENTS,
    /** The exact set of values. */
    BITMAP,
    HLL,
    /** A t-digest. */
    DIGEST,
    /** The KLL sketch that format 1 stored for percentiles. It is read, and never written. */
    QUANTILES,
    /** The keys with the greatest sums, and a bound on the sums of the rest. */
    TOP;

    private static final String NUMBERS = "tinyint|smallint|integer|bigint|real|double|decimal.*";
    private static final String SHORT_DECIMAL = "decimal\\((\\d|1[0-8]),.*";

    /** Returns whether values of the type can be aggregated this way. */
    public boolean accepts(String type) {
        return switch (this) {
            case COUNT -> true;
            case SUM, MOMENTS, DIGEST, QUANTILES -> type.matches(NUMBERS);
            case MIN, MAX -> !type.matches("map.*|json");
            case BITMAP, HLL -> !type.matches("(array|map|row).*");
            case TOP -> type.matches("tinyint|smallint|integer|bigint|double|decimal.*");
        };
    }

    /** Returns whether a state grows with the rows that it stands for. */
    public boolean isLarge() {
        return this == BITMAP || this == HLL || this == DIGEST || this == QUANTILES || this == TOP;
    }

    public boolean ignoresRepeats() {
        return this == MIN || this == MAX || this == BITMAP || this == HLL;
    }

    /** Returns whether a bitmap can hold the type's values as they are. Others are numbered by a dictionary first. */
    public static boolean fitsInBitmap(String type) {
        return type.matches(
                "boolean|tinyint|smallint|integer|bigint|real|double|date|timestamp\\([0-6]\\)|" + SHORT_DECIMAL);
    }
}
