package io.trinokylin.plugin.measure;

import static io.trino.spi.type.BigintType.BIGINT;

import io.trino.spi.block.Block;
import io.trino.spi.block.Int128ArrayBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.type.Type;
import io.trinokylin.plugin.vector.Vector;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sums integers and decimals without ever overflowing, so that only a result that does not fit is an error. A state is
 * a number in base 2^64 with signed digits, the least significant first and NULL if no value was added. The higher
 * digits are nearly always zero, and then take no memory and are NULL.
 */
final class ExactSumAccumulator implements Accumulator {
    private final boolean wide;
    private final long[][] digits;

    /**
     * Tells a sum of 0 from NULL. It is set only where a value leaves a group's lowest digit zero, since any other
     * digit shows that there was a value.
     */
    private boolean[] seen = new boolean[0];

    /** Creates a sum of 64-bit values or, if wide, of 128-bit ones. */
    ExactSumAccumulator(boolean wide) {
        this.wide = wide;
        this.digits = new long[wide ? 3 : 2][0];
    }

    /** Returns the sum that a state stands for, without a decimal's scale. */
    static BigInteger total(List<Vector> state, int row) {
        BigInteger total = BigInteger.ZERO;
        for (Vector digit : state.reversed()) {
            total = total.shiftLeft(Long.SIZE).add(BigInteger.valueOf(digit.bits()[row]));
        }
        return total;
    }

    @Override
    public List<Type> stateTypes() {
        return Collections.nCopies(digits.length, BIGINT);
    }

    @Override
    public void grow(int groupCount) {
        if (groupCount > seen.length) {
            seen = Arrays.copyOf(seen, Accumulator.capacity(seen.length, groupCount));
            digits[0] = Arrays.copyOf(digits[0], seen.length);
        }
    }

    @Override
    public void add(int[] groups, List<Vector> arguments) {
        Vector values = arguments.getFirst();
        merge(groups, wide ? split(values) : List.of(values));
    }

    @Override
    public void add(int[] groups, List<Vector> arguments, long[] weights) {
        Vector values = arguments.getFirst();
        List<Vector> parts = wide ? split(values) : List.of(values);
        for (int place = 0; place < parts.size(); place++) {
            long[] part = parts.get(place).bits();
            for (int row = 0; row < groups.length; row++) {
                long low = part[row] * weights[row];
                addDigit(place, groups[row], low);
                addDigit(place + 1, groups[row], Math.multiplyHigh(part[row], weights[row]) + (low >>> 63));
            }
        }
        markSeen(groups, values.nulls());
    }

    private static List<Vector> split(Vector values) {
        Block block = values.block();
        Int128ArrayBlock entries = (Int128ArrayBlock) block.getUnderlyingValueBlock();
        long[] low = new long[block.getPositionCount()];
        long[] high = new long[low.length];
        for (int row = 0; row < low.length; row++) {
            if (!block.isNull(row)) {
                int position = block.getUnderlyingValuePosition(row);
                low[row] = entries.getInt128Low(position);
                high[row] = entries.getInt128High(position) + (low[row] >>> 63);
            }
        }
        return List.of(
                new Vector(BIGINT, Vector.toBlock(BIGINT, low, values.nulls())),
                new Vector(BIGINT, Vector.toBlock(BIGINT, high, null)));
    }

    @Override
    public void merge(int[] groups, List<Vector> state) {
        long[] values = state.getFirst().bits();
        long[] sums = digits[0];
        // With no branch in this loop, its cache misses overlap. The sign bits say afterwards what else is to be done.
        long overflows = 0;
        long zeros = 0;
        for (int row = 0; row < groups.length; row++) {
            long before = sums[groups[row]];
            long after = before + values[row];
            sums[groups[row]] = after;
            overflows |= (before ^ after) & (values[row] ^ after);
            zeros |= (after - 1) & ~after;
        }
        if (overflows < 0) {
            for (int row = 0; row < groups.length; row++) {
                sums[groups[row]] -= values[row];
            }
            addDigits(0, groups, values);
        }
        if (zeros < 0) {
            markSeen(groups, state.getFirst().nulls());
        }
        for (int place = 1; place < state.size(); place++) {
            if (!(state.get(place).block() instanceof RunLengthEncodedBlock repeated
                    && repeated.getValue().isNull(0))) {
                addDigits(place, groups, state.get(place).bits());
            }
        }
    }

    private void addDigits(int place, int[] groups, long[] values) {
        for (int row = 0; row < groups.length; row++) {
            addDigit(place, groups[row], values[row]);
        }
    }

    private void markSeen(int[] groups, boolean @Nullable [] nulls) {
        for (int row = 0; row < groups.length; row++) {
            if (nulls == null || !nulls[row]) {
                seen[groups[row]] = true;
            }
        }
    }

    private void addDigit(int place, int group, long value) {
        if (value == 0) {
            return;
        }
        if (digits[place].length < seen.length) {
            digits[place] = Arrays.copyOf(digits[place], seen.length);
        }
        long before = digits[place][group];
        long after = before + value;
        digits[place][group] = after;
        if (((before ^ after) & (value ^ after)) < 0) {
            addDigit(place + 1, group, Long.signum(value));
        }
    }

    @Override
    public List<Vector> state(int[] groups) {
        List<Vector> state = new ArrayList<>();
        for (long[] digit : digits) {
            if (digit.length == 0 && !state.isEmpty()) {
                state.add(new Vector(BIGINT, RunLengthEncodedBlock.create(BIGINT, null, groups.length)));
                continue;
            }
            long[] values = new long[groups.length];
            for (int index = 0; index < groups.length; index++) {
                values[index] = groups[index] < digit.length ? digit[groups[index]] : 0;
            }
            state.add(new Vector(
                    BIGINT,
                    Vector.toBlock(
                            BIGINT,
                            values,
                            state.isEmpty()
                                    ? Accumulators.unseen(
                                            groups.length, index -> values[index] != 0 || seen[groups[index]])
                                    : null)));
        }
        return state;
    }

    @Override
    public long retainedBytes() {
        return seen.length
                + Arrays.stream(digits).mapToLong(digit -> 8L * digit.length).sum();
    }
}
