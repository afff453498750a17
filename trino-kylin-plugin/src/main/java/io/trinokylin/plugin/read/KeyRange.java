package io.trinokylin.plugin.read;

import io.trino.spi.type.TypeOperators;
import io.trinokylin.plugin.vector.Hashes;
import io.trinokylin.plugin.vector.Vector;
import java.util.Arrays;
import java.util.List;

/** The groups whose keys hash into a range. All groups are in the range from 0 to 2^32. */
record KeyRange(long from, long to) {
    static final KeyRange ALL = new KeyRange(0, 1L << Integer.SIZE);

    KeyRange part(int index, int parts) {
        return new KeyRange(from + (to - from) * index / parts, from + (to - from) * (index + 1) / parts);
    }

    /** Returns the rows whose key is in the range. */
    int[] select(TypeOperators operators, List<Vector> key, int count) {
        long[] combined = new long[count];
        for (Vector column : key) {
            long[] hashes = Hashes.ofAll(operators, column);
            for (int row = 0; row < count; row++) {
                combined[row] = combined[row] * 31 + hashes[row];
            }
        }
        int[] rows = new int[count];
        int kept = 0;
        for (int row = 0; row < count; row++) {
            long hash = combined[row] >>> Integer.SIZE;
            rows[kept] = row;
            kept += hash >= from && hash < to ? 1 : 0;
        }
        return Arrays.copyOf(rows, kept);
    }
}
