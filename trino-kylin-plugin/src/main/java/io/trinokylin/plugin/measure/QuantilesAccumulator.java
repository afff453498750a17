package io.trinokylin.plugin.measure;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.TypeUtils.writeNativeValue;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.Type;
import io.trinokylin.plugin.rollup.Vector;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.apache.datasketches.kll.KllDoublesSketch;
import org.apache.datasketches.quantilescommon.QuantileSearchCriteria;

/** Estimates percentiles with a KLL sketch. A result's rank is within 1.65% of the one asked for, 99 times in 100. */
final class QuantilesAccumulator extends ObjectAccumulator<KllDoublesSketch> {
    @Override
    public void add(int[] groups, List<Vector> arguments) {
        double[] values = arguments.getFirst().doubles();
        forEach(groups, arguments.getFirst(), (sketch, row) -> sketch.update(values[row]));
    }

    @Override
    public void add(int[] groups, List<Vector> arguments, long[] weights) {
        double[] values = arguments.getFirst().doubles();
        forEach(groups, arguments.getFirst(), (sketch, row) -> sketch.update(values[row], weights[row]));
    }

    /** Returns a value for each group, or an array of them if the type is an array. */
    Block percentiles(Type type, List<Double> fractions, int[] groups) {
        return results(type, groups, sketch -> {
            if (sketch.isEmpty()) {
                return null;
            }
            if (!(type instanceof ArrayType array)) {
                return value(type, sketch, fractions.getFirst());
            }
            BlockBuilder elements = array.getElementType().createBlockBuilder(null, fractions.size());
            fractions.forEach(fraction -> writeNativeValue(
                    array.getElementType(), elements, value(array.getElementType(), sketch, fraction)));
            return elements.build();
        });
    }

    private static Object value(Type type, KllDoublesSketch sketch, double fraction) {
        // Like Trino, this takes the upper of two middle values. The sketch knows its ends exactly.
        double value = fraction == 0
                ? sketch.getMinItem()
                : fraction == 1 ? sketch.getMaxItem() : sketch.getQuantile(fraction, QuantileSearchCriteria.EXCLUSIVE);
        return type.equals(BIGINT) ? (Object) Math.round(value) : Results.floating(type, value);
    }

    @Override
    KllDoublesSketch create() {
        return KllDoublesSketch.newHeapInstance();
    }

    @Override
    void merge(KllDoublesSketch sketch, Slice stored) {
        sketch.merge(KllDoublesSketch.heapify(MemorySegment.ofArray(stored.getBytes())));
    }

    @Override
    Slice serialize(KllDoublesSketch sketch) {
        return Slices.wrappedBuffer(sketch.toByteArray());
    }

    @Override
    long bytes(KllDoublesSketch sketch) {
        return 200L + Math.max(8L * sketch.getK(), sketch.getSerializedSizeBytes() * 5L / 4);
    }
}
