package io.trinokylin.plugin.vector;

import static io.trino.spi.type.BigintType.BIGINT;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Comparators;
import com.google.common.primitives.ImmutableIntArray;
import io.trino.spi.type.TypeOperators;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class GroupTableTest {
    /** Covers direct, one-word and many-word keys, and repacking as the coders grow. */
    @Property(seed = "1", tries = 150)
    void numbersAndSortsCombinationsAsAMapWould(@ForAll Random random) {
        int columns = random.nextInt(10);
        int[] cardinalities =
                IntStream.range(0, columns).map(_ -> 1 << random.nextInt(14)).toArray();
        List<DictionaryEncoder> encoders = IntStream.range(0, columns)
                .mapToObj(_ -> DictionaryEncoder.exact(BIGINT, (_, _, _) -> null))
                .toList();
        GroupTable table = new GroupTable(encoders);
        Map<List<Long>, Integer> expected = new LinkedHashMap<>();
        for (int batch = 0; batch < 6; batch++) {
            int count = random.nextInt(1500);
            long scale = random.nextBoolean() ? 1 : -1_000_003;
            List<long[]> values = Arrays.stream(cardinalities)
                    .mapToObj(cardinality -> random.longs(count, 0, cardinality)
                            .map(value -> value * scale)
                            .toArray())
                    .toList();
            int[] groups = table.add(
                    IntStream.range(0, columns)
                            .mapToObj(column ->
                                    encoders.get(column).encode(Vector.toBlock(BIGINT, values.get(column), null)))
                            .toArray(int[][]::new),
                    count);
            assertThat(groups)
                    .isEqualTo(IntStream.range(0, count)
                            .map(row -> expected.computeIfAbsent(
                                    values.stream().map(column -> column[row]).toList(), _ -> expected.size()))
                            .toArray());
        }
        int[] sorted = table.sort(IntStream.range(0, columns)
                .mapToObj(column -> new GroupTable.Order(
                        column,
                        ImmutableIntArray.copyOf(Comparisons.ranks(
                                new TypeOperators(),
                                BIGINT,
                                encoders.get(column).values())),
                        encoders.get(column).size()))
                .toList());
        assertThat(sorted)
                .isEqualTo(expected.keySet().stream()
                        .sorted(Comparators.lexicographical(Comparator.<Long>naturalOrder()))
                        .mapToInt(expected::get)
                        .toArray());
    }
}
