package io.trinokylin.plugin.measure;

import static io.trino.spi.type.BigintType.BIGINT;

import io.trino.spi.type.Type;
import io.trinokylin.plugin.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Counts rows, or the values of an argument that are not NULL. */
final class CountAccumulator implements Accumulator {
    private long[] counts = new long[0];

    @Override
    public List<Type> stateTypes() {
        return List.of(BIGINT);
    }

    @Override
    public void grow(int groupCount) {
        if (groupCount > counts.length) {
            counts = Arrays.copyOf(counts, Accumulator.capacity(counts.length, groupCount));
        }
    }

    @Override
    public void add(int[] groups, List<Vector> arguments) {
        boolean[] nulls = nulls(arguments);
        for (int row = 0; row < groups.length; row++) {
            counts[groups[row]] += nulls != null && nulls[row] ? 0 : 1;
        }
    }

    @Override
    public void add(int[] groups, List<Vector> arguments, long[] weights) {
        boolean[] nulls = nulls(arguments);
        for (int row = 0; row < groups.length; row++) {
            counts[groups[row]] += nulls != null && nulls[row] ? 0 : weights[row];
        }
    }

    private static boolean @Nullable [] nulls(List<Vector> arguments) {
        return arguments.isEmpty() ? null : arguments.getFirst().nulls();
    }

    @Override
    public void merge(int[] groups, List<Vector> state) {
        add(groups, List.of(), state.getFirst().bits());
    }

    @Override
    public List<Vector> state(int[] groups) {
        long[] values = new long[groups.length];
        Arrays.setAll(values, index -> counts[groups[index]]);
        return List.of(new Vector(BIGINT, Vector.toBlock(BIGINT, values, null)));
    }

    @Override
    public long retainedBytes() {
        return 8L * counts.length;
    }
}
