package io.trinokylin.plugin.measure;

import static io.trino.spi.StandardErrorCode.NUMERIC_VALUE_OUT_OF_RANGE;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.RealType.REAL;
import static io.trino.spi.type.TypeUtils.writeNativeValue;

import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Decimals;
import io.trino.spi.type.Int128;
import io.trino.spi.type.Type;
import io.trinokylin.plugin.expr.Exprs;
import io.trinokylin.plugin.rollup.Vector;
import io.trinokylin.store.measure.MeasureFunction;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToLongFunction;

/** Computes an aggregate's result from its states, with Trino's types, rounding and errors. */
public final class Results {
    private Results() {}

    /**
     * Returns one result for each row of the states.
     *
     * @param states one for each of {@link MeasureFunction#kinds}
     */
    public static Block of(MeasureFunction function, Type type, List<List<Vector>> states) {
        List<Vector> first = states.getFirst();
        return switch (function) {
            case COUNT -> first.getFirst().block();
            case MIN, MAX -> retype(first.getFirst(), type);
            case SUM -> sum(type, first);
            case AVG -> quotient(type, first, row -> states.get(1).getFirst().bits()[row]);
        };
    }

    /** Converts between types that differ only in width, for values that fit both. */
    public static Block retype(Vector values, Type type) {
        return values.type().equals(type) || !Exprs.isInteger(type)
                ? values.block()
                : Vector.toBlock(type, values.bits(), values.nulls());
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
                BigInteger unscaled = new BigDecimal(ExactSumAccumulator.total(sum, row))
                        .divide(BigDecimal.valueOf(divisors.applyAsLong(row)), 0, RoundingMode.HALF_UP)
                        .toBigInteger();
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
                double result = total / (double) divisors.applyAsLong(row);
                writeNativeValue(
                        type,
                        results,
                        type.equals(REAL) ? (Object) (long) Float.floatToIntBits((float) result) : (Object) result);
            }
        }
        return results.build();
    }
}
