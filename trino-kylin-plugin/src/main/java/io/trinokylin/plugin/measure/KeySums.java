package io.trinokylin.plugin.measure;

import static java.util.Objects.requireNonNullElseGet;

import com.google.common.math.LongMath;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntHeapPriorityQueue;
import java.util.Arrays;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * One group's sums by key. Some of the lists that were merged into it may have been cut short. A key's sum is then
 * known exactly only if it was in every such list, and otherwise has an upper bound.
 */
final class KeySums {
    /** The sum of nothing but NULLs. No real sum has these bits: as a double they are negative zero. */
    static final long NO_SUM = Long.MIN_VALUE;

    /** Adds and orders sums, which are longs or the bits of doubles. Shared by all groups, as is its scratch space. */
    static final class Algebra {
        private final boolean floating;
        private int[] positions = new int[0];

        Algebra(boolean floating) {
            this.floating = floating;
        }

        long add(long left, long right) {
            if (left == NO_SUM || right == NO_SUM) {
                return left == NO_SUM ? right : left;
            }
            if (floating) {
                return Double.doubleToLongBits(Double.longBitsToDouble(left) + Double.longBitsToDouble(right));
            }
            long sum = LongMath.saturatedAdd(left, right);
            return term(sum == left + right ? sum : NO_SUM);
        }

        /** Returns a source value as a sum. */
        long term(long bits) {
            if (bits == NO_SUM && !floating) {
                throw overflow();
            }
            return bits == NO_SUM ? 0 : bits;
        }

        int compare(long left, long right) {
            return !floating || left == NO_SUM || right == NO_SUM
                    ? Long.compare(left, right)
                    : Double.compare(Double.longBitsToDouble(left), Double.longBitsToDouble(right));
        }

        long max(long left, long right) {
            return compare(left, right) >= 0 ? left : right;
        }

        long negate(long sum) {
            return floating ? Double.doubleToLongBits(0.0 - Double.longBitsToDouble(sum)) : -sum;
        }
    }

    static TrinoException overflow() {
        return new TrinoException(
                StandardErrorCode.NUMERIC_VALUE_OUT_OF_RANGE,
                "A sum of a top_n measure has more than 18 digits, decimal places included. Sum a value with fewer, or remove the measure");
    }

    /** How many of the cut lists had a key, and the total of their floors. */
    private record Seen(int lists, long floors) {}

    /**
     * Entries by descending sum.
     *
     * @param floor no key that is left out has a greater sum; absent if none is left out
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared, and boxing would cost more than ranking does.
    record Ranking(int[] keys, long[] sums, OptionalLong floor) {}

    private final Algebra algebra;
    private int[] keys = new int[4];
    private long[] sums = new long[4];
    private int size;
    private int cutLists;
    private long floors;
    private @Nullable Int2ObjectMap<Seen> seen;

    KeySums(Algebra algebra) {
        this.algebra = algebra;
    }

    /** Appends. Equal keys are added up only when the arrays are full, so a row costs no look-up. */
    void add(int key, long sum) {
        if (size == keys.length) {
            compact();
            if (size > keys.length * 3 / 4) {
                keys = Arrays.copyOf(keys, size + size / 2 + 1);
                sums = Arrays.copyOf(sums, keys.length);
            }
        }
        keys[size] = key;
        sums[size++] = sum;
    }

    void addAll(int[] otherKeys, long[] otherSums, OptionalLong floor) {
        for (int index = 0; index < otherKeys.length; index++) {
            add(otherKeys[index], otherSums[index]);
        }
        if (floor.isPresent()) {
            // A key that a list does not have may also have no rows there.
            long bound = algebra.max(floor.getAsLong(), 0);
            cutLists++;
            floors = algebra.add(floors, bound);
            seen = requireNonNullElseGet(seen, Int2ObjectOpenHashMap::new);
            for (int key : otherKeys) {
                seen.merge(
                        key,
                        new Seen(1, bound),
                        (left, right) -> new Seen(left.lists() + 1, algebra.add(left.floors(), right.floors())));
            }
        }
    }

    private void compact() {
        int distinct = 0;
        for (int index = 0; index < size; index++) {
            int key = keys[index];
            if (key >= algebra.positions.length) {
                algebra.positions = Arrays.copyOf(algebra.positions, key * 2 + 16);
            }
            // The scratch space is never cleared. An entry counts only if it points back at its key.
            int position = algebra.positions[key];
            if (position < distinct && keys[position] == key) {
                sums[position] = algebra.add(sums[position], sums[index]);
            } else {
                algebra.positions[key] = distinct;
                keys[distinct] = key;
                sums[distinct++] = sums[index];
            }
        }
        size = distinct;
    }

    /**
     * Returns at most so many entries. If that is all of them, they are in no order.
     *
     * @param exactOnly whether to leave out the keys whose sums are only known in part
     */
    Ranking top(int limit, boolean exactOnly) {
        compact();
        long floor = cutLists == 0 ? NO_SUM : floors;
        IntArrayList kept = new IntArrayList(size);
        for (int index = 0; index < size; index++) {
            Seen where = seen == null ? null : seen.getOrDefault(keys[index], new Seen(0, 0));
            if (where == null || where.lists() == cutLists || !exactOnly) {
                kept.add(index);
            } else {
                floor = algebra.max(
                        floor, algebra.add(sums[index], algebra.add(floors, algebra.negate(where.floors()))));
            }
        }
        boolean cut = kept.size() > limit;
        if (cut) {
            floor = algebra.max(floor, keepGreatest(kept, limit));
        }
        return new Ranking(
                kept.intStream().map(index -> keys[index]).toArray(),
                kept.intStream().mapToLong(index -> sums[index]).toArray(),
                cut || cutLists > 0 ? OptionalLong.of(floor) : OptionalLong.empty());
    }

    /**
     * Cuts a list of entries down to the greatest, in order, and returns the greatest sum that it drops. Most cost one
     * comparison.
     */
    private long keepGreatest(IntArrayList entries, int limit) {
        IntHeapPriorityQueue best =
                new IntHeapPriorityQueue(limit + 1, (left, right) -> algebra.compare(sums[left], sums[right]));
        for (int index = 0; index < entries.size(); index++) {
            int entry = entries.getInt(index);
            if (best.size() <= limit) {
                best.enqueue(entry);
            } else if (algebra.compare(sums[entry], sums[best.firstInt()]) > 0) {
                best.dequeueInt();
                best.enqueue(entry);
            }
        }
        long dropped = sums[best.dequeueInt()];
        entries.size(limit);
        for (int index = limit - 1; index >= 0; index--) {
            entries.set(index, best.dequeueInt());
        }
        return dropped;
    }

    long bytes() {
        return 100 + 12L * keys.length + (seen == null ? 0 : 48L * seen.size());
    }
}
