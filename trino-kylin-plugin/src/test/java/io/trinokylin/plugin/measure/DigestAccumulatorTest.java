package io.trinokylin.plugin.measure;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.trinokylin.plugin.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DigestAccumulatorTest {
    private static Vector doubles(double... values) {
        return new Vector(
                DOUBLE,
                Vector.toBlock(
                        DOUBLE,
                        Arrays.stream(values)
                                .mapToLong(Double::doubleToRawLongBits)
                                .toArray(),
                        null));
    }

    private static DigestAccumulator digest() {
        DigestAccumulator digest = new DigestAccumulator();
        digest.grow(1);
        return digest;
    }

    private static double percentile(DigestAccumulator digest, double fraction) {
        return DOUBLE.getDouble(digest.percentiles(DOUBLE, List.of(fraction), new int[1]), 0);
    }

    private static DigestAccumulator merged(double[] values, int parts) {
        DigestAccumulator all = digest();
        int length = values.length / parts;
        for (int part = 0; part < parts; part++) {
            DigestAccumulator one = digest();
            one.add(new int[length], List.of(doubles(Arrays.copyOfRange(values, part * length, (part + 1) * length))));
            all.merge(new int[1], one.state(new int[1]));
        }
        return all;
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 100, 5000})
    void theTailsAreCloseAndTheSameEachTime(int parts) {
        Random random = new Random(parts);
        double[] values = DoubleStream.generate(() -> 100 * Math.exp(random.nextGaussian()))
                .limit(500_000)
                .toArray();
        double[] sorted = Arrays.stream(values).sorted().toArray();
        DigestAccumulator digest = merged(values, parts);
        DigestAccumulator again = merged(values, parts);
        for (double fraction : new double[] {0.001, 0.5, 0.95, 0.99, 0.999}) {
            assertThat(percentile(digest, fraction))
                    .isCloseTo(sorted[(int) (fraction * sorted.length)], withinPercentage(1.5))
                    .isEqualTo(percentile(again, fraction));
        }
    }

    @ParameterizedTest
    @CsvSource({"0, 10", "0.004, 10", "0.4, 10", "0.6, 100", "0.996, 100", "1, 100"})
    void aValueThatStandsForManyRowsIsNotSmeared(double fraction, double expected) {
        DigestAccumulator digest = digest();
        digest.add(new int[4], List.of(doubles(10, 100, Double.NaN, Double.POSITIVE_INFINITY)), new long[] {
            5000, 5000, 1, 1
        });
        assertThat(percentile(digest, fraction)).isEqualTo(expected);
    }

    @Test
    void oneLargeGroupAmongManyIsAccountedFor() {
        BitmapAccumulator bitmaps = new BitmapAccumulator(null);
        bitmaps.grow(10_000);
        long before = bitmaps.retainedBytes();
        int[] groups = new int[100_000];
        Arrays.fill(groups, 1234);
        bitmaps.add(
                groups,
                List.of(new Vector(
                        BIGINT,
                        Vector.toBlock(
                                BIGINT,
                                LongStream.range(0, groups.length)
                                        .map(value -> value * 1000)
                                        .toArray(),
                                null))));
        assertThat(bitmaps.retainedBytes() - before).isBetween(200_000L, 1_000_000L);
    }
}
