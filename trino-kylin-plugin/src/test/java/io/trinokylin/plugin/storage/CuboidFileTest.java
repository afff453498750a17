package io.trinokylin.plugin.storage;

import static io.trino.spi.type.TypeUtils.readNativeValue;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static org.assertj.core.api.Assertions.assertThat;

import io.trino.filesystem.Location;
import io.trino.filesystem.memory.MemoryFileSystem;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trinokylin.plugin.Offers;
import io.trinokylin.plugin.base.KylinConfig;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.store.segment.DataFile;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Values come back from a cuboid file exactly as they were written. */
class CuboidFileTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "true",
                "TINYINT '-7'",
                "9223372036854775807",
                "REAL '-0.0'",
                "nan()",
                "DECIMAL '-1.5'",
                "CAST(-1 AS decimal(38, 3))",
                "'é '",
                "CAST('a' AS char(3))",
                "X'00ff'",
                "DATE '1500-02-01'",
                "TIME '01:02:03.456'",
                "TIMESTAMP '1969-12-31 23:59:59.999999'",
                "TIMESTAMP '2024-01-01 00:00:00.123456789'",
                "TIMESTAMP '2024-01-01 00:00:00 Asia/Kolkata'",
                "TIMESTAMP '2024-01-01 00:00:00.123456 +01:00'",
                "UUID '12151fd2-7586-11e9-8f9e-2a86e4085a59'",
                "ARRAY['a', NULL]"
            })
    void aValueAndANullSurvive(String sql) {
        Expr.Literal value = (Expr.Literal) Offers.of("SELECT max(%s), sum(qty) FROM sales".formatted(sql))
                .aggregation()
                .aggregates()
                .getFirst()
                .arguments()
                .getFirst();
        BlockBuilder written = value.type().createBlockBuilder(null, 2);
        writeNativeValue(value.type(), written, value.value().getValue());
        written.appendNull();
        Storage storage = new Storage(new MemoryFileSystem(), Location.of("memory:///cubes"));
        Expr.Field column = Expr.Field.stored("c", value.type());

        DataFile file = CuboidWriter.write(
                storage, "d", List.of(column), List.of(List.of(written.build())).iterator());
        CuboidReader reader = new CuboidReader(new KylinConfig(), null);
        reader.verify(storage, file);
        Block read = reader.uncachedColumn(storage, file, 0, column);
        assertThat(Expr.Literal.of(value.type(), readNativeValue(value.type(), read, 0)))
                .isEqualTo(value);
        assertThat(read.isNull(1)).isTrue();
    }
}
