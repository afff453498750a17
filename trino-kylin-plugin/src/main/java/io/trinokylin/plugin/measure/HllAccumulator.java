package io.trinokylin.plugin.measure;

import static io.trino.spi.type.BigintType.BIGINT;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.trino.spi.block.Block;
import io.trino.spi.type.TypeOperators;
import io.trinokylin.plugin.vector.Hashes;
import io.trinokylin.plugin.vector.Vector;
import io.trinokylin.store.measure.StateKind;
import java.util.List;
import org.apache.datasketches.hll.HllSketch;
import org.apache.datasketches.hll.HllUnion;
import org.apache.datasketches.hll.TgtHllType;

/** Estimates the number of distinct values with a HyperLogLog sketch. */
final class HllAccumulator extends ObjectAccumulator<HllUnion> {
    private final int registerBits;
    private final TypeOperators operators;

    HllAccumulator(int registerBits, TypeOperators operators) {
        this.registerBits = registerBits;
        this.operators = operators;
    }

    @Override
    public void add(int[] groups, List<Vector> arguments) {
        Vector values = arguments.getFirst();
        long[] keys = StateKind.fitsInBitmap(values.type().getDisplayName())
                ? values.distinctBits()
                : Hashes.ofAll(operators, values);
        forEach(groups, values, (sketch, row) -> sketch.update(keys[row]));
    }

    Block estimates(int[] groups) {
        return results(BIGINT, groups, sketch -> Math.round(sketch.getEstimate()));
    }

    @Override
    HllUnion create() {
        return new HllUnion(registerBits);
    }

    @Override
    void merge(HllUnion sketch, Slice stored) {
        sketch.update(HllSketch.heapify(stored.getBytes()));
    }

    /** A byte per register merges fastest, and Parquet's compression takes back the spare bits. */
    @Override
    Slice serialize(HllUnion sketch) {
        return Slices.wrappedBuffer(sketch.getResult(TgtHllType.HLL_8).toCompactByteArray());
    }

    @Override
    long bytes(HllUnion sketch) {
        return 150L + sketch.getUpdatableSerializationBytes();
    }
}
