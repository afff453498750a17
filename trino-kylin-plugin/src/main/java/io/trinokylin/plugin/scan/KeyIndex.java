package io.trinokylin.plugin.scan;

import static io.trino.spi.type.TypeUtils.readNativeValue;

import io.trino.spi.block.Block;
import io.trinokylin.plugin.rollup.LongIndex;
import io.trinokylin.plugin.rollup.Vector;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds a snapshot's rows by their key. It never changes once built, so all queries share it. */
public final class KeyIndex {
    private final int rows;
    private final LongIndex byNumber = new LongIndex();
    private final Map<List<Object>, Integer> byValues = new HashMap<>();

    /** Indexes the first so many rows. */
    public KeyIndex(List<Vector> key, int rows) {
        this.rows = rows;
        long[] numbers = isNumber(key) ? key.getFirst().bits() : null;
        for (int row = 0; row < rows; row++) {
            if (hasNull(key, row)) {
                continue;
            }
            if (numbers != null) {
                byNumber.putIfAbsent(numbers[row], row);
            } else {
                byValues.put(values(key, row), row);
            }
        }
    }

    /** Returns what stands for no match: the position after the last row. */
    int missing() {
        return rows;
    }

    public int[] find(List<Vector> key) {
        Block first = key.getFirst().block();
        int[] found = new int[first.getPositionCount()];
        if (isNumber(key)) {
            int[] matches = byNumber.getAll(key.getFirst().bits());
            boolean[] nulls = key.getFirst().nulls();
            for (int row = 0; row < found.length; row++) {
                found[row] = matches[row] == LongIndex.ABSENT || (nulls != null && nulls[row]) ? rows : matches[row];
            }
        } else if (key.size() == 1 && first.getUnderlyingValueBlock().getPositionCount() < found.length) {
            int[] byEntry = find(List.of(new Vector(key.getFirst().type(), first.getUnderlyingValueBlock())));
            Arrays.setAll(found, row -> byEntry[first.getUnderlyingValuePosition(row)]);
        } else {
            Arrays.setAll(found, row -> hasNull(key, row) ? rows : byValues.getOrDefault(values(key, row), rows));
        }
        return found;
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

    long retainedBytes() {
        return byNumber.retainedBytes() + 150L * byValues.size();
    }
}
