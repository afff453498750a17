package io.trinokylin.plugin.scan;

import static io.trino.spi.type.TypeUtils.readNativeValue;

import io.trino.spi.block.Block;
import io.trino.spi.block.DictionaryBlock;
import io.trinokylin.plugin.vector.Blocks;
import io.trinokylin.plugin.vector.LongIndex;
import io.trinokylin.plugin.vector.Vector;
import it.unimi.dsi.fastutil.HashCommon;
import java.util.Arrays;
import java.util.List;

/** Finds a snapshot's rows by their key. It never changes once built, so all queries share it. */
public final class KeyIndex {
    /** About the most that an index takes. */
    static final long BYTES_PER_ROW = 24;

    private final List<Vector> key;
    private final int rows;
    private final LongIndex byNumber = new LongIndex();

    /** For any key but one number: rows plus one, by their hash. */
    private final int[] slots;

    /** Indexes the first so many rows. */
    public KeyIndex(List<Vector> key, int rows) {
        this.rows = rows;
        this.key = isNumber(key) ? List.of() : key;
        this.slots = new int[isNumber(key) ? 0 : Integer.highestOneBit(rows + 1) * 4];
        long[] numbers = isNumber(key) ? key.getFirst().bits() : null;
        for (int row = 0; row < rows; row++) {
            if (hasNull(key, row)) {
                continue;
            }
            if (numbers != null) {
                byNumber.putIfAbsent(numbers[row], row);
            } else {
                slots[slot(values(key, row))] = row + 1;
            }
        }
    }

    /** Returns what stands for no match: the position after the last row. */
    int missing() {
        return rows;
    }

    public int[] find(List<Vector> foreign) {
        Block first = foreign.getFirst().block();
        int[] found = new int[first.getPositionCount()];
        if (foreign.size() == 1 && first.getUnderlyingValueBlock().getPositionCount() < found.length) {
            int[] byEntry = find(List.of(new Vector(foreign.getFirst().type(), first.getUnderlyingValueBlock())));
            if (first instanceof DictionaryBlock indexed
                    && indexed.getRawIdsOffset() == 0
                    && indexed.getRawIds().length == found.length) {
                return Blocks.gather(byEntry, indexed.getRawIds());
            }
            Arrays.setAll(found, row -> byEntry[first.getUnderlyingValuePosition(row)]);
        } else if (isNumber(foreign)) {
            int[] matches = byNumber.getAll(foreign.getFirst().bits());
            boolean[] nulls = foreign.getFirst().nulls();
            for (int row = 0; row < found.length; row++) {
                found[row] = matches[row] == LongIndex.ABSENT || (nulls != null && nulls[row]) ? rows : matches[row];
            }
        } else {
            for (int row = 0; row < found.length; row++) {
                int entry = hasNull(foreign, row) ? 0 : slots[slot(values(foreign, row))];
                found[row] = entry == 0 ? rows : entry - 1;
            }
        }
        return found;
    }

    /** Returns the slot that has the key, or else the empty one where it belongs. */
    private int slot(List<Object> values) {
        int slot = HashCommon.mix(values.hashCode()) & (slots.length - 1);
        while (slots[slot] != 0 && !values(key, slots[slot] - 1).equals(values)) {
            slot = (slot + 1) & (slots.length - 1);
        }
        return slot;
    }

    private static boolean isNumber(List<Vector> key) {
        return key.size() == 1 && Vector.fitsInBits(key.getFirst().type());
    }

    private static boolean hasNull(List<Vector> key, int row) {
        return key.stream().anyMatch(part -> part.block().isNull(row));
    }

    private static List<Object> values(List<Vector> key, int row) {
        return key.stream()
                .map(part -> readNativeValue(part.type(), part.block(), row))
                .toList();
    }

    /** Counts the key's columns too, since the index keeps them alive. */
    long retainedBytes() {
        return byNumber.retainedBytes()
                + 4L * slots.length
                + key.stream()
                        .mapToLong(part -> part.block().getRetainedSizeInBytes())
                        .sum();
    }
}
