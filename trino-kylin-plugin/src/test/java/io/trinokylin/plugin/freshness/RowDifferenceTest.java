package io.trinokylin.plugin.freshness;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.IntegerType.INTEGER;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.primitives.Booleans;
import io.trino.spi.type.Type;
import io.trinokylin.plugin.vector.Vector;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class RowDifferenceTest {
    /** Each number is a row: its tens are the key, and its ones the attribute. A key of 0 is NULL. */
    private static List<Vector> table(List<Integer> rows, Type keyType) {
        boolean[] nulls = Booleans.toArray(Lists.transform(rows, row -> row < 10));
        return List.of(
                new Vector(
                        keyType,
                        Vector.toBlock(
                                keyType,
                                rows.stream().mapToLong(row -> row / 10).toArray(),
                                nulls)),
                new Vector(
                        BIGINT,
                        Vector.toBlock(
                                BIGINT, rows.stream().mapToLong(row -> row % 2).toArray(), null)));
    }

    private static List<Integer> rowsOf(int key, List<Integer> rows) {
        return rows.stream()
                .filter(row -> row / 10 == key)
                .map(row -> row % 2)
                .sorted()
                .toList();
    }

    @Property(seed = "1")
    void theKeysWhoseRowsDifferAreFound(
            @ForAll @Size(max = 4) List<@IntRange(max = 49) Integer> old,
            @ForAll @Size(max = 4) List<@IntRange(max = 49) Integer> current) {
        RowDifference difference = new RowDifference(new int[] {0});
        difference.addOld(table(old, INTEGER));
        difference.addNew(table(current, INTEGER));
        List<Integer> changed = IntStream.range(1, 5)
                .boxed()
                .filter(key -> !rowsOf(key, old).equals(rowsOf(key, current)))
                .toList();
        Set<Long> hashes = changed.stream()
                .map(key -> RowDifference.hash(table(List.of(10 * key), BIGINT).subList(0, 1), 0)
                        .orElseThrow())
                .collect(toSet());
        assertThat(difference.changedKeys().map(Set::copyOf))
                .isEqualTo(Optional.of(hashes)
                        .filter(_ -> changed.stream()
                                .allMatch(key -> rowsOf(key, current).size() < 2)));
    }
}
