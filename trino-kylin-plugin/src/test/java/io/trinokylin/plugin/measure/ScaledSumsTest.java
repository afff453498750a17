package io.trinokylin.plugin.measure;

import static io.trino.spi.type.BigintType.BIGINT;
import static org.assertj.core.api.Assertions.assertThat;

import io.trino.spi.type.DecimalType;
import io.trinokylin.plugin.vector.Vector;
import java.math.BigInteger;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;

class ScaledSumsTest {
    private static Vector bigints(List<Long> values) {
        return new Vector(
                BIGINT,
                Vector.toBlock(
                        BIGINT, values.stream().mapToLong(Long::longValue).toArray(), null));
    }

    @Property(seed = "1", tries = 300)
    void anExactProductKeepsEveryDigit(@ForAll @Size(min = 1, max = 5) List<Long> values, @ForAll long factor) {
        ExactSumAccumulator stored = new ExactSumAccumulator(false);
        stored.grow(1);
        stored.add(new int[values.size()], List.of(bigints(values)));
        ExactSumAccumulator scaled = new ExactSumAccumulator(true);
        scaled.grow(1);
        new ScaledSums(stored.state(new int[1]), 1, List.of(bigints(List.of(factor))), List.of())
                .addTo(scaled, DecimalType.createDecimalType(38, 3), new int[1]);
        assertThat(ExactSumAccumulator.total(scaled.state(new int[1]), 0))
                .isEqualTo(values.stream()
                        .map(BigInteger::valueOf)
                        .reduce(BigInteger.ZERO, BigInteger::add)
                        .multiply(BigInteger.valueOf(factor))
                        .multiply(BigInteger.valueOf(100)));
    }
}
