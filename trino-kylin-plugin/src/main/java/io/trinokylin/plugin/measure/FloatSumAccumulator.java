package io.trinokylin.plugin.measure;

import static io.trino.spi.type.DoubleType.DOUBLE;

import io.trinokylin.plugin.vector.Vector;
import java.util.List;
import java.util.function.IntToLongFunction;

/** Sums real and double values in double precision, as Trino does. */
final class FloatSumAccumulator extends FoldAccumulator {
    FloatSumAccumulator() {
        super(
                DOUBLE,
                (left, right) ->
                        Double.doubleToRawLongBits(Double.longBitsToDouble(left) + Double.longBitsToDouble(right)));
    }

    @Override
    public void add(int[] groups, List<Vector> arguments) {
        addWeighted(groups, arguments.getFirst(), _ -> 1);
    }

    @Override
    public void add(int[] groups, List<Vector> arguments, long[] weights) {
        addWeighted(groups, arguments.getFirst(), row -> weights[row]);
    }

    private void addWeighted(int[] groups, Vector values, IntToLongFunction weights) {
        double[] numbers = values.doubles();
        long[] terms = new long[groups.length];
        for (int row = 0; row < terms.length; row++) {
            // Trino's sum starts from positive zero, so a sum of negative zeros is positive.
            terms[row] = Double.doubleToRawLongBits(0.0 + numbers[row] * (double) weights.applyAsLong(row));
        }
        fold(groups, terms, values.nulls());
    }
}
