package io.trinokylin.plugin.freshness;

import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Murmur3Hash128;
import io.airlift.slice.Slice;
import io.airlift.slice.XxHash64;
import io.trinokylin.plugin.vector.ValueBytes;
import io.trinokylin.plugin.vector.Vector;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Finds the keys whose rows differ between two versions of a lookup, from 128-bit hashes of the rows. */
public final class RowDifference {
    private final int[] keyChannels;

    /** By the hash of a key: its new rows' hashes less its old ones', and the number of its new rows. */
    private final Long2LongOpenHashMap high = new Long2LongOpenHashMap();

    private final Long2LongOpenHashMap low = new Long2LongOpenHashMap();
    private final Long2IntOpenHashMap newRows = new Long2IntOpenHashMap();

    public RowDifference(int[] keyChannels) {
        this.keyChannels = keyChannels.clone();
    }

    /**
     * Returns a hash that is the same for equal keys of any width, or nothing for a key with a NULL, which matches
     * none.
     */
    public static OptionalLong hash(List<Vector> key, int row) {
        DynamicSliceOutput bytes = new DynamicSliceOutput(32);
        for (Vector part : key) {
            if (part.block().isNull(row)) {
                return OptionalLong.empty();
            }
            if (Vector.fitsInBits(part.type())) {
                bytes.writeLong(part.bits()[row]);
            } else {
                ValueBytes.write(part.block(), row, bytes);
            }
        }
        return OptionalLong.of(XxHash64.hash(bytes.slice()));
    }

    public void addOld(List<Vector> columns) {
        add(columns, -1);
    }

    public void addNew(List<Vector> columns) {
        add(columns, 1);
    }

    private void add(List<Vector> columns, int sign) {
        List<Vector> key = Arrays.stream(keyChannels).mapToObj(columns::get).toList();
        DynamicSliceOutput bytes = new DynamicSliceOutput(64);
        for (int row = 0; row < key.getFirst().block().getPositionCount(); row++) {
            OptionalLong hash = hash(key, row);
            if (hash.isPresent()) {
                bytes.reset();
                for (Vector column : columns) {
                    ValueBytes.write(column.block(), row, bytes);
                }
                Slice whole = Murmur3Hash128.hash(bytes.slice());
                high.addTo(hash.getAsLong(), sign * whole.getLong(0));
                low.addTo(hash.getAsLong(), sign * whole.getLong(Long.BYTES));
                newRows.addTo(hash.getAsLong(), Math.max(0, sign));
            }
        }
    }

    public int keys() {
        return newRows.size();
    }

    /** Returns the hashes of the keys that differ, or nothing if one of them now has several rows. */
    public Optional<LongSet> changedKeys() {
        LongSet changed = LongOpenHashSet.toSet(
                newRows.keySet().longStream().filter(key -> high.get(key) != 0 || low.get(key) != 0));
        return Optional.of(changed).filter(keys -> keys.longStream().allMatch(key -> newRows.get(key) <= 1));
    }
}
