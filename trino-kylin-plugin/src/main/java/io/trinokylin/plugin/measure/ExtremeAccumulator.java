package io.trinokylin.plugin.measure;

import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeOperators;
import io.trinokylin.plugin.vector.Comparisons;
import io.trinokylin.plugin.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps the least or the greatest value of any orderable type. */
final class ExtremeAccumulator implements Accumulator {
    private final Type type;
    private final int sign;
    private final Comparisons.Comparison comparison;
    private @Nullable ValueBlock[] best = new ValueBlock[0];
    private long valueBytes;

    ExtremeAccumulator(TypeOperators operators, Type type, boolean greatest) {
        this.type = type;
        this.sign = greatest ? 1 : -1;
        // NaN is the result only where there is nothing else, for min and for max.
        this.comparison = Comparisons.of(operators, type, !greatest);
    }

    @Override
    public List<Type> stateTypes() {
        return List.of(type);
    }

    @Override
    public void grow(int groupCount) {
        if (groupCount > best.length) {
            best = Arrays.copyOf(best, Accumulator.capacity(best.length, groupCount));
        }
    }

    @Override
    public void add(int[] groups, List<Vector> arguments) {
        merge(groups, arguments);
    }

    @Override
    public void merge(int[] groups, List<Vector> state) {
        Block values = state.getFirst().block();
        for (int row = 0; row < groups.length; row++) {
            ValueBlock current = best[groups[row]];
            if (!values.isNull(row) && (current == null || sign * comparison.compare(values, row, current, 0) > 0)) {
                ValueBlock value = values.getSingleValueBlock(row);
                valueBytes += value.getRetainedSizeInBytes() - (current == null ? 0 : current.getRetainedSizeInBytes());
                best[groups[row]] = value;
            }
        }
    }

    @Override
    public List<Vector> state(int[] groups) {
        BlockBuilder builder = type.createBlockBuilder(null, groups.length);
        for (int group : groups) {
            ValueBlock value = best[group];
            if (value == null) {
                builder.appendNull();
            } else {
                builder.append(value, 0);
            }
        }
        return List.of(new Vector(type, builder.buildValueBlock()));
    }

    @Override
    public long retainedBytes() {
        return 4L * best.length + valueBytes;
    }
}
