package io.trinokylin.plugin.measure;

import io.trino.spi.type.Type;
import io.trinokylin.plugin.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** Folds values that fit in 64 bits with an associative operation, so that a state is itself such a value. */
class FoldAccumulator implements Accumulator {
    private final Type type;
    private final LongBinaryOperator operation;
    private long[] values = new long[0];
    private boolean[] seen = new boolean[0];

    FoldAccumulator(Type type, LongBinaryOperator operation) {
        this.type = type;
        this.operation = operation;
    }

    @Override
    public List<Type> stateTypes() {
        return List.of(type);
    }

    @Override
    public void grow(int groupCount) {
        if (groupCount > seen.length) {
            seen = Arrays.copyOf(seen, Accumulator.capacity(seen.length, groupCount));
            values = Arrays.copyOf(values, seen.length);
        }
    }

    @Override
    public void add(int[] groups, List<Vector> arguments) {
        merge(groups, arguments);
    }

    @Override
    public void merge(int[] groups, List<Vector> state) {
        fold(groups, state.getFirst().bits(), state.getFirst().nulls());
    }

    final void fold(int[] groups, long[] bits, boolean @Nullable [] nulls) {
        for (int row = 0; row < groups.length; row++) {
            if (nulls == null || !nulls[row]) {
                int group = groups[row];
                values[group] = seen[group] ? operation.applyAsLong(values[group], bits[row]) : bits[row];
                seen[group] = true;
            }
        }
    }

    @Override
    public List<Vector> state(int[] groups) {
        long[] bits = new long[groups.length];
        Arrays.setAll(bits, index -> values[groups[index]]);
        return List.of(new Vector(
                type, Vector.toBlock(type, bits, Accumulators.unseen(groups.length, index -> seen[groups[index]]))));
    }

    @Override
    public long retainedBytes() {
        return 9L * seen.length;
    }
}
