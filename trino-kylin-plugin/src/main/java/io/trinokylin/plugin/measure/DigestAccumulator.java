package io.trinokylin.plugin.measure;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static io.trino.spi.type.VarbinaryType.VARBINARY;

import io.airlift.slice.Slice;
import io.airlift.stats.TDigest;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.Type;
import io.trinokylin.plugin.vector.Vector;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.apache.datasketches.kll.KllDoublesSketch;
import org.apache.datasketches.quantilescommon.QuantilesDoublesSketchIteratorAPI;

/** Estimates percentiles with a t-digest, as Trino does. It is most exact at the ends, and has no randomness. */
public final class DigestAccumulator extends ObjectAccumulator<TDigest> {
    /** Twice Trino's, to make up for the merges from cuboid to cuboid. */
    private static final double COMPRESSION = 200;

    /**
     * A value that stands for many rows is added in so many parts, since a digest interpolates between the middles of
     * its centroids.
     */
    private static final int PARTS = 64;

    /** In a serialized digest, the means and then the weights follow a header of this size. */
    private static final int HEADER_BYTES = 37;

    @Override
    public void add(int[] groups, List<Vector> arguments) {
        double[] values = arguments.getFirst().doubles();
        forEach(groups, arguments.getFirst(), (digest, row) -> add(digest, values[row], 1));
    }

    @Override
    public void add(int[] groups, List<Vector> arguments, long[] weights) {
        double[] values = arguments.getFirst().doubles();
        forEach(
                groups,
                arguments.getFirst(),
                row -> BYTES_PER_VALUE * (int) Math.min(PARTS, weights[row]),
                (digest, row) -> add(digest, values[row], weights[row]));
    }

    /**
     * Adds the KLL sketches of format 1. Merging them as they are would be random, so their items are added instead.
     */
    public void mergeQuantiles(int[] groups, Vector sketches) {
        forEach(
                groups,
                sketches,
                row -> 4 * VARBINARY.getSlice(sketches.block(), row).length(),
                (digest, row) -> {
                    QuantilesDoublesSketchIteratorAPI items = KllDoublesSketch.heapify(MemorySegment.ofArray(
                                    VARBINARY.getSlice(sketches.block(), row).getBytes()))
                            .iterator();
                    while (items.next()) {
                        if (Double.isFinite(items.getQuantile())) {
                            digest.add(items.getQuantile(), (double) items.getWeight());
                        }
                    }
                });
    }

    /**
     * Trino refuses a value that is not finite. Here it is left out, so that it does not stop the other measures'
     * build.
     */
    private static void add(TDigest digest, double value, long weight) {
        long parts = Double.isFinite(value) ? Math.min(PARTS, weight) : 0;
        for (long part = 0; part < parts; part++) {
            long share = (weight + part) / parts;
            digest.add(value, (double) share);
        }
    }

    /** Returns a value for each group, or an array of them if the type is an array. */
    Block percentiles(Type type, List<Double> fractions, int[] groups) {
        return results(type, groups, digest -> {
            if (digest.getCount() == 0) {
                return null;
            }
            Slice compressed = serialize(digest);
            if (!(type instanceof ArrayType array)) {
                return value(type, valueAt(compressed, fractions.getFirst()));
            }
            BlockBuilder elements = array.getElementType().createBlockBuilder(null, fractions.size());
            fractions.forEach(fraction -> writeNativeValue(
                    array.getElementType(), elements, value(array.getElementType(), valueAt(compressed, fraction))));
            return elements.build();
        });
    }

    /**
     * The library adds the least or the greatest value twice in the outer half of an end centroid of several values,
     * which only ties and weights make. There the centroid's own mean is the answer.
     */
    private static double valueAt(Slice digest, double fraction) {
        TDigest values = TDigest.deserialize(digest);
        int centroids = (digest.length() - HEADER_BYTES) / (2 * Double.BYTES);
        for (int end : new int[] {0, centroids - 1}) {
            double depth = (end == 0 ? fraction : 1 - fraction) * values.getCount();
            double weight = digest.getDouble(HEADER_BYTES + (centroids + end) * Double.BYTES);
            if (weight > 2 && depth >= 1 && depth <= weight / 2) {
                return digest.getDouble(HEADER_BYTES + end * Double.BYTES);
            }
        }
        return Math.clamp(values.valueAt(fraction), values.getMin(), values.getMax());
    }

    private static Object value(Type type, double value) {
        return type.equals(BIGINT) ? (Object) Math.round(value) : Results.floating(type, value);
    }

    @Override
    TDigest create() {
        return new TDigest(COMPRESSION);
    }

    @Override
    void merge(TDigest digest, Slice stored) {
        digest.mergeWith(TDigest.deserialize(stored));
    }

    // Serializing compresses a digest and gives it scratch arrays, so it is done on a copy.
    @Override
    Slice serialize(TDigest digest) {
        return TDigest.copyOf(digest).serialize();
    }

    @Override
    long bytes(TDigest digest) {
        return digest.estimatedInMemorySizeInBytes();
    }
}
