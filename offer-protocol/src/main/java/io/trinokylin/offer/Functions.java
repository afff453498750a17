package io.trinokylin.offer;

/** The functions that the add-on puts into offers and plans, and that the plugin understands or implements. */
public final class Functions {
    /** In offers only: a searched CASE. Its arguments are conditions and results in turn, then the default. */
    public static final String CASE = "$case";

    /** In offers only: a filter that demands that each fact row joins at most one row of its argument's table. */
    public static final String TO_ONE = "$to_one";

    /**
     * Aggregates {@code (value, name of the aggregate, standard error)} into the partial state of a distinct count, a
     * percentile or a variance.
     */
    public static final String SKETCH = "$sketch";

    /** Aggregates such states into one. */
    public static final String SKETCH_MERGE = "$sketch_merge";

    /** Gives a state's distinct count. */
    public static final String SKETCH_COUNT = "$sketch_count";

    /** Gives the numbers in a state of an exact distinct count, as an array. */
    public static final String SKETCH_VALUES = "$sketch_values";

    /** Gives a state's percentile at a fraction. */
    public static final String SKETCH_PERCENTILE = "$sketch_percentile";

    /** Gives a variance from {@code (state, whether of a sample, whether to take its root)}. */
    public static final String SKETCH_SPREAD = "$sketch_spread";

    /** Divides a sum of decimals by a count, with the rounding of Trino's {@code avg}. */
    public static final String DECIMAL_AVERAGE = "$decimal_average";

    /** Multiplies a sum of decimals by a decimal. Unlike Trino's operator it drops no digit. */
    public static final String DECIMAL_PRODUCT = "$decimal_product";

    /** The standard error of Trino's {@code approx_distinct}, when none is given. */
    public static final double DEFAULT_ERROR = 0.023;

    private Functions() {}
}
