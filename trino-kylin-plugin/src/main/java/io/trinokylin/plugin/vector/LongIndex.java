package io.trinokylin.plugin.vector;

import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;

/**
 * A map from longs to positions. Keys that lie close together, which most join keys and dates do, index an array
 * directly.
 */
public final class LongIndex {
    public static final int ABSENT = -1;

    private static final int DIRECT_LIMIT = 1 << 24;
    private static final int MOST_SLOTS_PER_KEY = 64;

    /** Positions plus one, so that a new array is empty, for the keys from {@link #base} on. */
    private int[] direct = new int[256];

    private long base;
    private Long2IntOpenHashMap hashed = new Long2IntOpenHashMap();
    private long least = Long.MAX_VALUE;
    private long greatest = Long.MIN_VALUE;
    private int size;

    /** Safe for many threads at once, while none adds. */
    public int get(long key) {
        return isDirect(key) ? direct[(int) (key - base)] - 1 : hashed.getOrDefault(key, ABSENT);
    }

    /** Returns the position of each key. */
    public int[] getAll(long[] keys) {
        int[] positions = new int[keys.length];
        int[] window = direct;
        long first = base;
        // This loop makes no call, so its cache misses overlap.
        for (int row = 0; row < keys.length; row++) {
            long offset = keys[row] - first;
            positions[row] = offset >= 0 && offset < window.length ? window[(int) offset] - 1 : ABSENT;
        }
        for (int row = 0; !hashed.isEmpty() && row < keys.length; row++) {
            positions[row] = positions[row] == ABSENT ? get(keys[row]) : positions[row];
        }
        return positions;
    }

    private boolean isDirect(long key) {
        return Long.compareUnsigned(key - base, direct.length) < 0;
    }

    /** Returns the key's position, which is the given one if the key is new. */
    public int putIfAbsent(long key, int position) {
        int existing = get(key);
        if (existing != ABSENT) {
            return existing;
        }
        size++;
        least = Math.min(least, key);
        greatest = Math.max(greatest, key);
        if (!isDirect(key)
                && Long.compareUnsigned(greatest - least, Math.min(DIRECT_LIMIT, (long) size * MOST_SLOTS_PER_KEY))
                        < 0) {
            widen((int) (greatest - least) + 1);
        }
        put(key, position);
        return position;
    }

    /** Leaves room on both sides, so that keys in rising or falling order move the array only now and then. */
    private void widen(int span) {
        int[] oldDirect = direct;
        long oldBase = base;
        Long2IntOpenHashMap oldHashed = hashed;
        direct = new int[2 * span];
        base = least - span / 2;
        hashed = new Long2IntOpenHashMap();
        for (int offset = 0; offset < oldDirect.length; offset++) {
            if (oldDirect[offset] != 0) {
                put(oldBase + offset, oldDirect[offset] - 1);
            }
        }
        oldHashed.long2IntEntrySet().fastForEach(entry -> put(entry.getLongKey(), entry.getIntValue()));
    }

    private void put(long key, int position) {
        if (isDirect(key)) {
            direct[(int) (key - base)] = position + 1;
        } else {
            hashed.put(key, position);
        }
    }

    public long retainedBytes() {
        return 4L * direct.length + 24L * hashed.size();
    }
}
