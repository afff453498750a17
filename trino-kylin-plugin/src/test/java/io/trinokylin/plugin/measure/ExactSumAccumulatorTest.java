package io.trinokylin.plugin.measure;

import static io.trino.spi.type.BigintType.BIGINT;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Longs;
import io.trinokylin.plugin.vector.Vector;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;

class ExactSumAccumulatorTest {
    @Property(seed = "1", tries = 300)
    void neverOverflows(
            @ForAll @Size(min = 1, max = 30) List<Long> values,
            @ForAll @LongRange(min = 1, max = 1L << 40) long weight) {
        int[] groups = new int[values.size()];
        long[] weights = new long[groups.length];
        Arrays.fill(weights, weight);
        List<Vector> column = List.of(new Vector(BIGINT, Vector.toBlock(BIGINT, Longs.toArray(values), null)));
        Accumulator part = new ExactSumAccumulator(false);
        part.grow(1);
        part.add(groups, column);
        part.add(groups, column, weights);
        Accumulator whole = new ExactSumAccumulator(false);
        whole.grow(1);
        whole.merge(new int[2], part.state(new int[2]));
        BigInteger sum = values.stream().map(BigInteger::valueOf).reduce(BigInteger.ZERO, BigInteger::add);
        assertThat(ExactSumAccumulator.total(whole.state(new int[1]), 0))
                .isEqualTo(sum.multiply(BigInteger.valueOf(2 * (weight + 1))));
    }
}
