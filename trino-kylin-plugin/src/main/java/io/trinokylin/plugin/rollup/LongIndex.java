package io.trinokylin.plugin.rollup;

import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.Arrays;

/** A map from longs to positions. Small non-negative keys, which most join keys are, index an array directly. */
public final class LongIndex {
    public static final int ABSENT = -1;

    private static final int DIRECT_LIMIT = 1 << 24;
    private static final int MOST_SLOTS_PER_KEY = 64;

    /** Positions plus one, so that a new array is empty. */
    private int[] direct = new int[256];

    private Long2IntOpenHashMap hashed = new Long2IntOpenHashMap();
    private int size;

    /** Safe for many threads at once, while none adds. */
    public int get(long key) {
        return key >= 0 && key < direct.length ? direct[(int) key] - 1 : hashed.getOrDefault(key, ABSENT);
    }

    /** Returns the key's position, which is the given one if the key is new. */
    public int putIfAbsent(long key, int position) {
        int existing = get(key);
        if (existing != ABSENT) {
            return existing;
        }
        size++;
        if (key >= direct.length && key < Math.min(DIRECT_LIMIT, (long) size * MOST_SLOTS_PER_KEY)) {
            direct = Arrays.copyOf(direct, Integer.highestOneBit((int) key) * 2);
            Long2IntOpenHashMap old = hashed;
            hashed = new Long2IntOpenHashMap();
            old.long2IntEntrySet().fastForEach(entry -> put(entry.getLongKey(), entry.getIntValue()));
        }
        put(key, position);
        return position;
    }

    private void put(long key, int position) {
        if (key >= 0 && key < direct.length) {
            direct[(int) key] = position + 1;
        } else {
            hashed.put(key, position);
        }
    }

    public long retainedBytes() {
        return 4L * direct.length + 24L * hashed.size();
    }
}
