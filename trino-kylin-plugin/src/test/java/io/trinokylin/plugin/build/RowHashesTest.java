package io.trinokylin.plugin.build;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;

import io.airlift.slice.Slices;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Int128;
import io.trino.spi.type.Type;
import io.trinokylin.plugin.vector.Vector;
import io.trinokylin.store.segment.Checksum;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class RowHashesTest {
    private static Checksum checksum(Type type, Object... values) {
        BlockBuilder block = type.createBlockBuilder(null, values.length);
        Arrays.stream(values).forEach(value -> writeNativeValue(type, block, value));
        return checksum(new Vector(type, block.build()));
    }

    private static Checksum checksum(Vector... columns) {
        int rows = columns[0].block().getPositionCount();
        RowHashes hashes = new RowHashes(rows);
        Arrays.stream(columns).forEach(hashes::add);
        return hashes.sum(0, rows);
    }

    @Test
    void valuesThatTrinoHashesAlikeDiffer() {
        DecimalType wide = DecimalType.createDecimalType(38);
        assertThat(Stream.of(
                                null,
                                Int128.ZERO,
                                Int128.valueOf(-1),
                                Int128.valueOf(1, 1),
                                Int128.valueOf(1, 0),
                                Int128.valueOf(0, 1))
                        .map(value -> checksum(wide, value)))
                .doesNotHaveDuplicates();
        assertThat(Stream.of(null, 0.0, -0.0).map(value -> checksum(DOUBLE, value)))
                .doesNotHaveDuplicates();
        assertThat(Stream.of(null, 0L, 1L).map(value -> checksum(BIGINT, value)))
                .doesNotHaveDuplicates();
        assertThat(Stream.of(null, utf8Slice(""), utf8Slice("\0")).map(value -> checksum(VARCHAR, value)))
                .doesNotHaveDuplicates();
    }

    @Test
    void valuesThatSwapRowsOrColumnsDiffer() {
        Vector first = new Vector(BIGINT, Vector.toBlock(BIGINT, new long[] {1, 2}, null));
        Vector reversed = new Vector(BIGINT, Vector.toBlock(BIGINT, new long[] {2, 1}, null));
        Vector second = new Vector(BIGINT, Vector.toBlock(BIGINT, new long[] {3, 4}, null));
        assertThat(List.of(checksum(first, second), checksum(reversed, second), checksum(second, first)))
                .doesNotHaveDuplicates();
    }

    @Property(tries = 100, seed = "1")
    void neitherOrderNorBatchesNorEncodingMatter(@ForAll("texts") List<String> texts) {
        Object[] values = texts.stream().map(Slices::utf8Slice).toArray();
        assertThat(Stream.of(values).toList().reversed().stream()
                        .map(value -> checksum(VARCHAR, value))
                        .reduce(Checksum.ZERO, Checksum::plus))
                .isEqualTo(checksum(VARCHAR, values));
        assertThat(checksum(new Vector(VARCHAR, RunLengthEncodedBlock.create(VARCHAR, values[0], 2))))
                .isEqualTo(checksum(VARCHAR, values[0], values[0]));
    }

    @Provide
    Arbitrary<List<String>> texts() {
        return Arbitraries.strings().alpha().list().ofMinSize(1);
    }
}
