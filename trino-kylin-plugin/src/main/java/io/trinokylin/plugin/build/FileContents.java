package io.trinokylin.plugin.build;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static io.trino.spi.type.VarcharType.VARCHAR;

import io.trino.spi.BlocksHashFactory;
import io.trino.spi.type.TypeOperators;
import io.trinokylin.plugin.rollup.Coder;
import io.trinokylin.plugin.rollup.Hashes;
import io.trinokylin.plugin.rollup.Vector;
import io.trinokylin.store.segment.Content;
import io.trinokylin.store.task.Task;
import it.unimi.dsi.fastutil.HashCommon;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Counts and checksums the source rows that a writer sees, by the file that they came from. */
final class FileContents {
    private final List<String> columns;
    private final TypeOperators operators;
    private final Coder paths;
    private long[] rows = new long[0];
    private long[] checksums = new long[0];

    FileContents(List<String> columns, TypeOperators operators, BlocksHashFactory hashes) {
        this.columns = columns;
        this.operators = operators;
        this.paths = Coder.exact(VARCHAR, hashes);
    }

    void add(int count, Function<String, Vector> vectors) {
        long[] hashes = new long[count];
        for (String column : columns) {
            long[] values = hashes(vectors.apply(column));
            for (int row = 0; row < count; row++) {
                long mixed = (hashes[row] + values[row] + 1) * 0x9E3779B97F4A7C15L;
                hashes[row] = mixed ^ (mixed >>> 29);
            }
        }
        int[] files = paths.encode(vectors.apply(Task.PATH).block());
        if (paths.size() > rows.length) {
            rows = Arrays.copyOf(rows, paths.size() * 2);
            checksums = Arrays.copyOf(checksums, rows.length);
        }
        for (int row = 0; row < count; row++) {
            rows[files[row]]++;
            checksums[files[row]] += HashCommon.murmurHash3(hashes[row]);
        }
    }

    private long[] hashes(Vector column) {

        boolean[] nulls = column.nulls();
        if (Vector.fitsInBits(column.type())) {
            long[] bits = column.bits();
            return nulls == null
                    ? bits
                    : IntStream.range(0, bits.length)
                            .mapToLong(row -> nulls[row] ? Hashes.NULL : bits[row])
                            .toArray();
        }
        return Hashes.ofAll(operators, column);
    }

    Map<String, Content> byPath() {
        return IntStream.range(0, paths.size())
                .boxed()
                .collect(toImmutableMap(
                        file -> VARCHAR.getSlice(paths.values(), file).toStringUtf8(),
                        file -> new Content(rows[file], checksums[file])));
    }
}
