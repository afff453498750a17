package io.trinokylin.plugin.read;

import io.trino.spi.block.ValueBlock;
import io.trino.spi.type.TypeOperators;
import io.trinokylin.plugin.rollup.Coder;
import io.trinokylin.plugin.rollup.Hashes;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;
import java.util.List;

/** Picks the rows whose group key hashes to one share. Each distinct value is hashed once. */
final class KeyShare {
    private final List<Coder> coders;
    private final List<Hashes.Hasher> hashers;
    private final List<LongArrayList> hashes;
    private final int share;
    private final int shares;

    KeyShare(TypeOperators operators, List<Coder> coders, int share, int shares) {
        this.coders = coders;
        this.hashers =
                coders.stream().map(coder -> Hashes.of(operators, coder.type())).toList();
        this.hashes = coders.stream().map(_ -> new LongArrayList()).toList();
        this.share = share;
        this.shares = shares;
    }

    int[] select(int[][] codes, int count) {
        long[] combined = new long[count];
        for (int column = 0; column < codes.length; column++) {
            LongArrayList known = hashes.get(column);
            ValueBlock values = coders.get(column).values();
            for (int code = known.size(); code < values.getPositionCount(); code++) {
                known.add(hashers.get(column).hash(values, code));
            }
            long[] byCode = known.elements();
            for (int row = 0; row < count; row++) {
                combined[row] = combined[row] * 31 + byCode[codes[column][row]];
            }
        }
        int[] rows = new int[count];
        int kept = 0;
        for (int row = 0; row < count; row++) {
            rows[kept] = row;
            kept += ((combined[row] >>> 32) * shares) >>> 32 == share ? 1 : 0;
        }
        return Arrays.copyOf(rows, kept);
    }
}
