package io.trinokylin.plugin.measure;

import static io.trino.spi.StandardErrorCode.NUMERIC_VALUE_OUT_OF_RANGE;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.DoubleType.DOUBLE;

import com.google.common.collect.Streams;
import io.trino.spi.TrinoException;
import io.trino.spi.type.Int128;
import io.trino.spi.type.Type;
import io.trinokylin.plugin.vector.Types;
import io.trinokylin.plugin.vector.Vector;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Stored sums, each multiplied by some numbers of its cuboid row. A product is NULL if any of its factors is.
 *
 * @param sums the columns of a sum's state
 * @param scale that of the summed decimals, or 0
 * @param divisors only for a result in floating point
 */
public record ScaledSums(List<Vector> sums, int scale, List<Vector> factors, List<Vector> divisors) {
    /** Adds the products to a sum of values of some type. An exact type has at least the products' scale. */
    public void addTo(Accumulator accumulator, Type type, int[] groups) {
        boolean[] nulls = nulls(groups.length);
        if (type.equals(DOUBLE)) {
            accumulator.add(
                    groups, List.of(new Vector(DOUBLE, Vector.toBlock(DOUBLE, floating(groups.length), nulls))));
            return;
        }
        int places = Types.scale(type)
                - scale
                - factors.stream()
                        .mapToInt(factor -> Types.scale(factor.type()))
                        .sum();
        BigInteger unit = BigInteger.TEN.pow(places);
        accumulator.merge(
                groups,
                narrow(unit)
                        .map(products -> List.of(digit(products, nulls)))
                        .orElseGet(() -> wide(unit, accumulator.stateTypes().size(), groups.length, nulls)));
    }

    private boolean @Nullable [] nulls(int count) {
        List<boolean[]> masks = Streams.concat(Stream.of(sums.getFirst()), factors.stream(), divisors.stream())
                .flatMap(operand -> Stream.ofNullable(operand.nulls()))
                .toList();
        if (masks.isEmpty()) {
            return null;
        }
        boolean[] nulls = new boolean[count];
        for (boolean[] mask : masks) {
            for (int row = 0; row < count; row++) {
                nulls[row] |= mask[row];
            }
        }
        return nulls;
    }

    private boolean hasOneDigit() {
        return sums.stream()
                .skip(1)
                .allMatch(digit -> Arrays.stream(digit.bits()).allMatch(value -> value == 0));
    }

    private long[] floating(int count) {
        double[] products = sums.getFirst().doubles();
        if (!hasOneDigit()) {
            Arrays.setAll(products, row -> ExactSumAccumulator.total(sums, row).doubleValue());
        }
        double unit = Math.pow(10, scale);
        Arrays.setAll(products, row -> products[row] / unit);
        for (Vector factor : factors) {
            double[] values = factor.doubles();
            Arrays.setAll(products, row -> products[row] * values[row]);
        }
        for (Vector divisor : divisors) {
            double[] values = divisor.doubles();
            Arrays.setAll(products, row -> products[row] / values[row]);
        }
        long[] bits = new long[count];
        Arrays.setAll(bits, row -> Double.doubleToRawLongBits(products[row]));
        return bits;
    }

    /** Returns the products if everything fits in 64 bits. */
    private Optional<long[]> narrow(BigInteger unit) {
        if (!hasOneDigit() || !factors.stream().allMatch(factor -> Vector.fitsInBits(factor.type()))) {
            return Optional.empty();
        }
        try {
            long multiplier = unit.longValueExact();
            long[] products = Arrays.stream(sums.getFirst().bits())
                    .map(sum -> Math.multiplyExact(sum, multiplier))
                    .toArray();
            for (Vector factor : factors) {
                long[] values = factor.bits();
                Arrays.setAll(products, row -> Math.multiplyExact(products[row], values[row]));
            }
            return Optional.of(products);
        } catch (ArithmeticException _) {
            return Optional.empty();
        }
    }

    private List<Vector> wide(BigInteger unit, int places, int count, boolean @Nullable [] nulls) {
        long[][] digits = new long[places][count];
        for (int row = 0; row < count; row++) {
            if (nulls != null && nulls[row]) {
                continue;
            }
            BigInteger rest = ExactSumAccumulator.total(sums, row).multiply(unit);
            for (Vector factor : factors) {
                rest = rest.multiply(
                        Vector.fitsInBits(factor.type())
                                ? BigInteger.valueOf(factor.bits()[row])
                                : ((Int128) factor.type().getObject(factor.block(), row)).toBigInteger());
            }
            for (long[] digit : digits) {
                digit[row] = rest.longValue();
                rest = rest.subtract(BigInteger.valueOf(digit[row])).shiftRight(Long.SIZE);
            }
            if (rest.signum() != 0) {
                throw new TrinoException(NUMERIC_VALUE_OUT_OF_RANGE, "A product overflows");
            }
        }
        return Arrays.stream(digits).map(digit -> digit(digit, nulls)).toList();
    }

    private static Vector digit(long[] values, boolean @Nullable [] nulls) {
        return new Vector(BIGINT, Vector.toBlock(BIGINT, values, nulls));
    }
}
