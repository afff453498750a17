package io.trinokylin.plugin.vector;

import com.google.common.primitives.ImmutableIntArray;
import it.unimi.dsi.fastutil.HashCommon;
import java.util.Arrays;
import java.util.List;

/**
 * Numbers the distinct combinations of several columns' codes, in order of first appearance. A combination is packed
 * into as few longs as the coders' sizes allow, and the packing is redone when a coder outgrows its bits.
 */
public final class GroupTable {
    /** Keys of up to this many bits index an array, provided that enough rows have come to repay it. */
    private static final int DIRECT_BITS = 24;

    private static final int SORT_BUCKETS = 1 << 16;

    /** A column to sort by, with the rank of each of its codes, which is below the given count. */
    public record Order(int column, ImmutableIntArray ranks, int count) {}

    private final List<? extends CodeSpace> encoders;
    private Packing packing;
    /** Each group's key. */
    private long[] keys = new long[16];
    /** Groups plus one, by key or by its hash. */
    private int[] slots = new int[1];

    private boolean direct = true;
    private int size;
    private long rows;

    public GroupTable(List<? extends CodeSpace> encoders) {
        this.encoders = encoders;
        this.packing = Packing.of(new int[encoders.size()]);
    }

    public int size() {
        return size;
    }

    /** Returns each row's group, given the codes of each column. */
    public int[] add(int[][] codes, int count) {
        rows += count;
        prepare(count);
        long[] packed = packing.pack(codes, count);
        int[] groups = new int[count];
        if (direct) {
            addDirect(packed, groups);
        } else if (packing.words == 1) {
            addNarrow(packed, groups);
        } else {
            addWide(packed, groups);
        }
        return groups;
    }

    private void addDirect(long[] packed, int[] groups) {
        int[] table = slots;
        // This loop has no branch to mispredict, so its cache misses overlap.
        for (int row = 0; row < groups.length; row++) {
            groups[row] = table[(int) packed[row]] - 1;
        }
        for (int row = 0; row < groups.length; row++) {
            if (groups[row] < 0) {
                int slot = (int) packed[row];
                if (table[slot] == 0) {
                    keys[size] = slot;
                    table[slot] = ++size;
                }
                groups[row] = table[slot] - 1;
            }
        }
    }

    private void addNarrow(long[] packed, int[] groups) {
        int[] table = slots;
        long[] known = keys;
        int mask = table.length - 1;
        // These two loops have no branch to mispredict, so their cache misses overlap. Most rows are settled by them.
        for (int row = 0; row < groups.length; row++) {
            groups[row] = table[hash(packed[row]) & mask] - 1;
        }
        for (int row = 0; row < groups.length; row++) {
            long difference = known[Math.max(groups[row], 0)] ^ packed[row];
            groups[row] |= (int) ((difference | -difference) >> 63);
        }
        for (int row = 0; row < groups.length; row++) {
            if (groups[row] < 0) {
                long key = packed[row];
                int slot = hash(key) & mask;
                while (table[slot] != 0 && known[table[slot] - 1] != key) {
                    slot = (slot + 1) & mask;
                }
                if (table[slot] == 0) {
                    known[size] = key;
                    table[slot] = ++size;
                }
                groups[row] = table[slot] - 1;
            }
        }
    }

    private void addWide(long[] packed, int[] groups) {
        int words = packing.words;
        int mask = slots.length - 1;
        for (int row = 0; row < groups.length; row++) {
            int from = row * words;
            int slot = hash(packed, from, words) & mask;
            while (slots[slot] != 0
                    && !Arrays.equals(
                            packed, from, from + words, keys, (slots[slot] - 1) * words, slots[slot] * words)) {
                slot = (slot + 1) & mask;
            }
            if (slots[slot] == 0) {
                System.arraycopy(packed, from, keys, size * words, words);
                slots[slot] = ++size;
            }
            groups[row] = slots[slot] - 1;
        }
    }

    /** Returns one column's code for each of the given groups. */
    public int[] codes(int column, int[] groups) {
        int[] codes = new int[groups.length];
        for (int index = 0; index < codes.length; index++) {
            codes[index] = packing.unpack(keys, groups[index], column);
        }
        return codes;
    }

    /** Returns the groups in order. */
    public int[] sort(List<Order> ranks) {
        int[] order = new int[size];
        Arrays.setAll(order, group -> group);
        // A stable counting sort on each run of columns, last first. A run is as long as keeps its counters in the
        // cache.
        for (int end = ranks.size(); end > 0; ) {
            int start = end - 1;
            long buckets = ranks.get(start).count();
            while (start > 0 && buckets * ranks.get(start - 1).count() <= SORT_BUCKETS) {
                buckets *= ranks.get(--start).count();
            }
            int[] digits = new int[size];
            for (Order by : ranks.subList(start, end)) {
                ImmutableIntArray rank = by.ranks();
                for (int group = 0; by.count() > 1 && group < size; group++) {
                    digits[group] = digits[group] * by.count() + rank.get(packing.unpack(keys, group, by.column()));
                }
            }
            order = countingSort(order, digits, (int) buckets);
            end = start;
        }
        return order;
    }

    private static int[] countingSort(int[] order, int[] digits, int buckets) {
        int[] next = new int[buckets + 1];
        for (int digit : digits) {
            next[digit + 1]++;
        }
        for (int digit = 0; digit < buckets; digit++) {
            next[digit + 1] += next[digit];
        }
        int[] sorted = new int[order.length];
        for (int group : order) {
            sorted[next[digits[group]]++] = group;
        }
        return sorted;
    }

    /** Makes room for so many more groups, and for the codes that the coders now have. */
    private void prepare(int more) {
        int[] widths = encoders.stream()
                .mapToInt(encoder -> 32 - Integer.numberOfLeadingZeros(Math.max(encoder.size(), 1) - 1))
                .toArray();
        boolean repack = !Arrays.equals(widths, packing.widths);
        if (repack) {
            Packing wider = Packing.of(widths);
            keys = wider.repack(packing, keys, size);
            packing = wider;
        }
        int needed = Math.multiplyExact(size + more + 1, packing.words);
        if (keys.length < needed) {
            keys = Arrays.copyOf(keys, Math.max(needed, keys.length + keys.length / 2));
        }
        int bits = Arrays.stream(widths).sum();
        boolean useDirect = bits <= DIRECT_BITS && 1L << bits <= Math.max(rows * 4, 1024);
        int capacity = useDirect ? 1 << bits : Integer.highestOneBit(Math.multiplyExact(size + more + 1, 2)) * 2;
        if (repack || useDirect != direct || capacity > slots.length) {
            direct = useDirect;
            index(capacity);
        }
    }

    private void index(int capacity) {
        slots = new int[capacity];
        int mask = capacity - 1;
        for (int group = 0; group < size; group++) {
            int slot = direct ? (int) keys[group] : hash(keys, group * packing.words, packing.words) & mask;
            while (slots[slot] != 0) {
                slot = (slot + 1) & mask;
            }
            slots[slot] = group + 1;
        }
    }

    private static int hash(long[] words, int from, int count) {
        long combined = words[from];
        for (int word = 1; word < count; word++) {
            combined = HashCommon.murmurHash3(combined) + words[from + word];
        }
        return hash(combined);
    }

    private static int hash(long key) {
        return (int) HashCommon.murmurHash3(key);
    }

    public long retainedBytes() {
        return 8L * keys.length + 4L * slots.length;
    }

    /** Where each column's bits lie in a key. No column straddles two words. */
    private static final class Packing {
        private final int[] widths;
        private final int[] offsets;
        private final int words;

        private Packing(int[] widths, int[] offsets, int words) {
            this.widths = widths;
            this.offsets = offsets;
            this.words = words;
        }

        static Packing of(int[] widths) {
            int[] offsets = new int[widths.length];
            int used = 0;
            for (int column = 0; column < widths.length; column++) {
                if (widths[column] > 0) {
                    offsets[column] = used % 64 + widths[column] > 64 ? Math.ceilDiv(used, 64) * 64 : used;
                    used = offsets[column] + widths[column];
                }
            }
            return new Packing(widths, offsets, Math.max(1, Math.ceilDiv(used, 64)));
        }

        long[] pack(int[][] codes, int count) {
            long[] packed = new long[count * words];
            for (int column = 0; column < widths.length; column++) {
                int[] values = codes[column];
                int word = offsets[column] / 64;
                int shift = offsets[column] % 64;
                if (widths[column] > 0 && words == 1) {
                    for (int row = 0; row < count; row++) {
                        packed[row] |= (long) values[row] << shift;
                    }
                } else if (widths[column] > 0) {
                    for (int row = 0; row < count; row++) {
                        packed[row * words + word] |= (long) values[row] << shift;
                    }
                }
            }
            return packed;
        }

        int unpack(long[] keys, int group, int column) {
            return (int) (keys[group * words + (offsets[column] >>> 6)] >>> offsets[column])
                    & (int) ((1L << widths[column]) - 1);
        }

        long[] repack(Packing old, long[] keys, int count) {
            long[] packed = new long[Math.max(keys.length / old.words, count) * words];
            for (int group = 0; group < count; group++) {
                for (int column = 0; column < widths.length; column++) {
                    packed[group * words + (offsets[column] >>> 6)] |=
                            (long) old.unpack(keys, group, column) << offsets[column];
                }
            }
            return packed;
        }
    }
}
