package io.trinokylin.store.measure;

import static java.util.Locale.ENGLISH;

import com.google.common.base.Enums;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.math.DoubleMath;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** The aggregate functions that a cube can answer. */
public enum MeasureFunction {
    SUM(StateKind.SUM),
    COUNT(StateKind.COUNT),
    MIN(StateKind.MIN),
    MAX(StateKind.MAX),
    AVG(StateKind.SUM, StateKind.COUNT),
    BOOL_AND(StateKind.MIN),
    BOOL_OR(StateKind.MAX),
    VAR_SAMP(StateKind.MOMENTS),
    VAR_POP(StateKind.MOMENTS),
    STDDEV_SAMP(StateKind.MOMENTS),
    STDDEV_POP(StateKind.MOMENTS),
    /** Written {@code count(DISTINCT x)}. */
    COUNT_DISTINCT(StateKind.BITMAP),
    /** Has one bitmap for each of its keys. */
    INTERSECT_COUNT(StateKind.BITMAP),
    APPROX_DISTINCT(StateKind.HLL),
    APPROX_PERCENTILE(StateKind.DIGEST),
    /** Its arguments are the summed value and the key. */
    TOP_N(StateKind.TOP, StateKind.SUM);

    /** The standard error of {@code approx_distinct} in Trino, when none is given. */
    public static final double DEFAULT_ERROR = 0.023;

    private static final Map<String, MeasureFunction> SYNONYMS =
            ImmutableMap.of("every", BOOL_AND, "variance", VAR_SAMP, "stddev", STDDEV_SAMP);

    private final ImmutableList<StateKind> kinds;

    MeasureFunction(StateKind... kinds) {
        this.kinds = ImmutableList.copyOf(kinds);
    }

    /** Returns the function that a call in SQL stands for. */
    public static Optional<MeasureFunction> of(String name, boolean distinct) {
        Optional<MeasureFunction> function = Optional.ofNullable(SYNONYMS.get(name))
                .or(() -> Enums.getIfPresent(MeasureFunction.class, name.toUpperCase(ENGLISH))
                        .toJavaUtil())
                .filter(known -> known != COUNT_DISTINCT);
        if (!distinct) {
            return function;
        }
        return function.map(known -> known == COUNT ? COUNT_DISTINCT : known)
                .filter(known -> known.kinds.stream().allMatch(StateKind::ignoresRepeats));
    }

    /**
     * Returns the binary logarithm of the number of registers that keeps a HyperLogLog's standard error within a bound.
     */
    public static OptionalInt registerBits(double error) {
        return error >= 0.0040625 && error <= 0.26
                ? OptionalInt.of(Math.max(
                        4, DoubleMath.log2(Math.ceil(1.0816 / (error * error) - 1e-6), RoundingMode.CEILING)))
                : OptionalInt.empty();
    }

    /** Returns what must be stored to answer this function, in the order in which its result is computed from them. */
    public List<StateKind> kinds() {
        return kinds;
    }
}
