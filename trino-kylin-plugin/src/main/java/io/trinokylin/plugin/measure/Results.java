package io.trinokylin.plugin.measure;

import static io.trino.spi.StandardErrorCode.NUMERIC_VALUE_OUT_OF_RANGE;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.RealType.REAL;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static io.trino.spi.type.VarbinaryType.VARBINARY;

import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Decimals;
import io.trino.spi.type.Int128;
import io.trino.spi.type.Type;
import io.trinokylin.plugin.vector.Blocks;
import io.trinokylin.plugin.vector.Vector;
import io.trinokylin.store.measure.MeasureFunction;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;

/** Computes an aggregate's result from its states, with Trino's types, rounding and errors. */
public final class Results {
    private Results() {}

    /**
     * Returns one result for each of the groups. A bitmap or a sketch that is asked for as varbinary is returned
     * itself.
     *
     * @param accumulators one for each of {@link MeasureFunction#kinds}
     */
    public static Block of(
            MeasureFunction function, Type type, List<Double> fractions, List<Accumulator> accumulators, int[] groups) {
        if (type.equals(VARBINARY) && function != MeasureFunction.MIN && function != MeasureFunction.MAX) {
            return Sketches.travelling(function.kinds().getFirst(), accumulators.getFirst(), groups);
        }
        IntFunction<List<Vector>> state = index -> accumulators.get(index).state(groups);
        return switch (function) {
            case COUNT, MIN, MAX, BOOL_AND, BOOL_OR ->
                Blocks.retype(state.apply(0).getFirst(), type);
            case SUM -> sum(type, state.apply(0));
            case AVG -> {
                long[] counts = state.apply(1).getFirst().bits();
                yield quotient(type, state.apply(0), row -> counts[row]);
            }
            case VAR_SAMP, VAR_POP, STDDEV_SAMP, STDDEV_POP ->
                ((MomentsAccumulator) accumulators.getFirst())
                        .spread(
                                function == MeasureFunction.VAR_SAMP || function == MeasureFunction.STDDEV_SAMP,
                                function == MeasureFunction.STDDEV_SAMP || function == MeasureFunction.STDDEV_POP,
                                groups);
            case COUNT_DISTINCT -> ((BitmapAccumulator) accumulators.getFirst()).counts(groups);
            case INTERSECT_COUNT ->
                BitmapAccumulator.intersections(
                        accumulators.stream().map(BitmapAccumulator.class::cast).toList(), groups);
            case APPROX_DISTINCT -> ((HllAccumulator) accumulators.getFirst()).estimates(groups);
            case APPROX_PERCENTILE ->
                ((DigestAccumulator) accumulators.getFirst()).percentiles(type, fractions, groups);
            case TOP_N -> throw new IllegalArgumentException("A top-N gives rows, not one value for each group");
        };
    }

    /** Returns a number as a value of real or double. */
    static Object floating(Type type, double value) {
        return type.equals(REAL) ? (Object) (long) Float.floatToIntBits((float) value) : (Object) value;
    }

    private static Block sum(Type type, List<Vector> state) {
        if (!type.equals(BIGINT)) {
            return quotient(type, state, _ -> 1);
        }
        if (Arrays.stream(state.get(1).bits()).anyMatch(carry -> carry != 0)) {
            throw new TrinoException(NUMERIC_VALUE_OUT_OF_RANGE, "bigint addition overflow");
        }
        return state.getFirst().block();
    }

    private static Block quotient(Type type, List<Vector> sum, IntToLongFunction divisors) {
        Vector low = sum.getFirst();
        int count = low.block().getPositionCount();
        BlockBuilder results = type.createBlockBuilder(null, count);
        for (int row = 0; row < count; row++) {
            if (low.block().isNull(row)) {
                results.appendNull();
            } else if (type instanceof DecimalType decimal) {
                BigInteger unscaled = roundedQuotient(ExactSumAccumulator.total(sum, row), divisors.applyAsLong(row));
                if (Decimals.overflows(unscaled, decimal.getPrecision())) {
                    throw new TrinoException(NUMERIC_VALUE_OUT_OF_RANGE, "Decimal overflow");
                }
                writeNativeValue(
                        type,
                        results,
                        decimal.isShort() ? (Object) unscaled.longValueExact() : Int128.valueOf(unscaled));
            } else {
                double total = low.type().equals(DOUBLE)
                        ? Double.longBitsToDouble(low.bits()[row])
                        : ExactSumAccumulator.total(sum, row).doubleValue();
                writeNativeValue(type, results, floating(type, total / (double) divisors.applyAsLong(row)));
            }
        }
        return results.build();
    }

    public static BigInteger roundedQuotient(BigInteger sum, long count) {
        return new BigDecimal(sum)
                .divide(BigDecimal.valueOf(count), 0, RoundingMode.HALF_UP)
                .toBigInteger();
    }
}
