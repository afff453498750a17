package io.trinokylin.plugin.scan;

import static io.trino.spi.type.TypeUtils.readNativeValue;
import static io.trino.spi.type.TypeUtils.writeNativeValue;

import io.trino.spi.BlocksHashFactory;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.predicate.NullableValue;
import io.trino.spi.type.Type;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.expr.Expr.Field;
import io.trinokylin.plugin.vector.DictionaryEncoder;
import io.trinokylin.plugin.vector.GroupTable;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Evaluates an expression once for each distinct combination of its columns' values. */
final class ExpressionCache {
    private final List<Field> fields;
    private final List<DictionaryEncoder> encoders;
    private final GroupTable combinations;
    private final Function<Map<Field, NullableValue>, Optional<NullableValue>> function;
    private final BlockBuilder results;
    private final BitSet failures = new BitSet();

    ExpressionCache(
            Expr expression,
            Function<Map<Field, NullableValue>, Optional<NullableValue>> function,
            BlocksHashFactory hashes) {
        this.fields = expression.fields().distinct().toList();
        this.encoders = fields.stream()
                .map(field -> DictionaryEncoder.exact(field.type(), hashes))
                .toList();
        this.combinations = new GroupTable(encoders);
        this.function = function;
        this.results = expression.type().createBlockBuilder(null, 16);
    }

    /** Returns the position of each row's result in {@link #results}. */
    int[] evaluate(int count, Function<Field, Block> columns) {
        int[][] codes = new int[fields.size()][];
        Arrays.setAll(codes, column -> encoders.get(column).encode(columns.apply(fields.get(column))));
        int[] positions = combinations.add(codes, count);
        int[] added =
                IntStream.range(results.getPositionCount(), combinations.size()).toArray();
        List<Block> arguments = IntStream.range(0, codes.length)
                .mapToObj(column -> encoders.get(column).decode(combinations.codes(column, added)))
                .toList();
        for (int index = 0; index < added.length; index++) {
            Map<Field, NullableValue> values = new HashMap<>();
            for (int column = 0; column < codes.length; column++) {
                Type type = fields.get(column).type();
                values.put(
                        fields.get(column),
                        new NullableValue(type, readNativeValue(type, arguments.get(column), index)));
            }
            Optional<NullableValue> result = function.apply(values);
            failures.set(added[index], result.isEmpty());
            result.ifPresentOrElse(
                    value -> writeNativeValue(value.getType(), results, value.getValue()), results::appendNull);
        }
        return positions;
    }

    /** Returns the results so far, with NULL where evaluation failed. */
    ValueBlock results() {
        return results.buildValueBlock();
    }

    /** Returns which of the rows failed. */
    BitSet failed(int[] positions) {
        BitSet rows = new BitSet();
        for (int row = 0; !failures.isEmpty() && row < positions.length; row++) {
            rows.set(row, failures.get(positions[row]));
        }
        return rows;
    }

    long retainedBytes() {
        return results.getRetainedSizeInBytes()
                + combinations.retainedBytes()
                + encoders.stream().mapToLong(DictionaryEncoder::retainedBytes).sum();
    }
}
