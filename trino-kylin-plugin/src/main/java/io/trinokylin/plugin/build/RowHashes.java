package io.trinokylin.plugin.build;

import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Murmur3Hash128;
import io.airlift.slice.Slice;
import io.trino.spi.block.Block;
import io.trinokylin.plugin.vector.ValueBytes;
import io.trinokylin.plugin.vector.Vector;
import io.trinokylin.store.segment.Checksum;
import it.unimi.dsi.fastutil.HashCommon;

/**
 * The 128-bit hashes of a batch of rows: MurmurHash3, given one block of 16 bytes for each column. Checksums that are
 * stored derive from them, so they must not change.
 */
final class RowHashes {
    private static final long C1 = 0x87c37b91114253d5L;
    private static final long C2 = 0x4cf5ad432745937fL;

    private final long[] high;
    private final long[] low;

    RowHashes(int rows) {
        this.high = new long[rows];
        this.low = new long[rows];
    }

    /**
     * A value that fits in 64 bits is its own block. Any other is hashed first, once for each entry of a dictionary.
     */
    void add(Vector column) {
        if (Vector.fitsInBits(column.type())) {
            long[] bits = column.bits();
            boolean[] nulls = column.nulls();
            for (int row = 0; row < bits.length; row++) {
                mix(row, bits[row], nulls != null && nulls[row] ? 1 : 0);
            }
            return;
        }
        Block block = column.block();
        boolean repeats = block.getUnderlyingValueBlock().getPositionCount() < high.length;
        long[] hashes = hash(repeats ? block.getUnderlyingValueBlock() : block);
        for (int row = 0; row < high.length; row++) {
            int entry = repeats ? block.getUnderlyingValuePosition(row) : row;
            mix(row, hashes[2 * entry], hashes[2 * entry + 1]);
        }
    }

    private static long[] hash(Block values) {
        long[] hashes = new long[2 * values.getPositionCount()];
        DynamicSliceOutput bytes = new DynamicSliceOutput(64);
        for (int position = 0; position < values.getPositionCount(); position++) {
            bytes.reset();
            ValueBytes.write(values, position, bytes);
            Slice hash = Murmur3Hash128.hash(bytes.getUnderlyingSlice(), 0, bytes.size());
            hashes[2 * position] = hash.getLong(0);
            hashes[2 * position + 1] = hash.getLong(Long.BYTES);
        }
        return hashes;
    }

    private void mix(int row, long first, long second) {
        high[row] =
                (Long.rotateLeft(high[row] ^ (Long.rotateLeft(first * C1, 31) * C2), 27) + low[row]) * 5 + 0x52dce729;
        low[row] =
                (Long.rotateLeft(low[row] ^ (Long.rotateLeft(second * C2, 33) * C1), 31) + high[row]) * 5 + 0x38495ab5;
    }

    /** Returns the sum of the hashes of the rows from one up to another. */
    Checksum sum(int from, int to) {
        long highSum = 0;
        long lowSum = 0;
        for (int row = from; row < to; row++) {
            long first = HashCommon.murmurHash3(high[row] + low[row]);
            long second = HashCommon.murmurHash3(high[row] + 2 * low[row]);
            long term = first + 2 * second;
            lowSum += term;
            highSum += first + second + (Long.compareUnsigned(lowSum, term) < 0 ? 1 : 0);
        }
        return new Checksum(highSum, lowSum);
    }
}
