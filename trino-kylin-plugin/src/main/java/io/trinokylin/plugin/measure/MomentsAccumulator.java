package io.trinokylin.plugin.measure;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.TypeUtils.writeNativeValue;

import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.type.Type;
import io.trinokylin.plugin.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToLongFunction;

/** Keeps the count, the mean and the sum of squared deviations, and merges them without cancellation. */
final class MomentsAccumulator implements Accumulator {
    private long[] counts = new long[0];
    private double[] means = new double[0];
    private double[] squares = new double[0];

    @Override
    public List<Type> stateTypes() {
        return List.of(BIGINT, DOUBLE, DOUBLE);
    }

    @Override
    public void grow(int groupCount) {
        if (groupCount > counts.length) {
            counts = Arrays.copyOf(counts, Accumulator.capacity(counts.length, groupCount));
            means = Arrays.copyOf(means, counts.length);
            squares = Arrays.copyOf(squares, counts.length);
        }
    }

    @Override
    public void add(int[] groups, List<Vector> arguments) {
        addWeighted(groups, arguments.getFirst(), _ -> 1);
    }

    @Override
    public void add(int[] groups, List<Vector> arguments, long[] weights) {
        addWeighted(groups, arguments.getFirst(), row -> weights[row]);
    }

    private void addWeighted(int[] groups, Vector argument, IntToLongFunction weights) {
        double[] values = argument.doubles();
        boolean[] nulls = argument.nulls();
        for (int row = 0; row < groups.length; row++) {
            combine(
                    groups[row],
                    nulls != null && nulls[row] ? 0 : weights.applyAsLong(row),
                    values[row],
                    Double.isFinite(values[row]) ? 0 : Double.NaN);
        }
    }

    @Override
    public void merge(int[] groups, List<Vector> state) {
        long[] otherCounts = state.get(0).bits();
        double[] otherMeans = state.get(1).doubles();
        double[] otherSquares = state.get(2).doubles();
        for (int row = 0; row < groups.length; row++) {
            combine(groups[row], otherCounts[row], otherMeans[row], otherSquares[row]);
        }
    }

    private void combine(int group, long count, double mean, double square) {
        if (count > 0) {
            double delta = mean - means[group];
            double share = (double) count / (double) (counts[group] + count);
            squares[group] += square + (counts[group] == 0 ? 0 : delta * delta * (double) counts[group] * share);
            means[group] += delta * share;
            counts[group] += count;
        }
    }

    /** Returns the variance, or its root, of a sample or of a whole population. */
    Block spread(boolean sample, boolean root, int[] groups) {
        BlockBuilder results = DOUBLE.createFixedSizeBlockBuilder(groups.length);
        for (int group : groups) {
            long divisor = counts[group] - (sample ? 1 : 0);
            double variance = squares[group] / (double) divisor;
            writeNativeValue(DOUBLE, results, divisor < 1 ? null : (Double) (root ? Math.sqrt(variance) : variance));
        }
        return results.build();
    }

    @Override
    public List<Vector> state(int[] groups) {
        return List.of(
                column(BIGINT, groups, group -> counts[group]),
                column(DOUBLE, groups, group -> Double.doubleToRawLongBits(means[group])),
                column(DOUBLE, groups, group -> Double.doubleToRawLongBits(squares[group])));
    }

    private static Vector column(Type type, int[] groups, IntToLongFunction bits) {
        return new Vector(
                type, Vector.toBlock(type, Arrays.stream(groups).mapToLong(bits).toArray(), null));
    }

    @Override
    public long retainedBytes() {
        return 24L * counts.length;
    }
}
