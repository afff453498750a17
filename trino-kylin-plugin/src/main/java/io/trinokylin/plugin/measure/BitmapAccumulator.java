package io.trinokylin.plugin.measure;

import static io.trino.spi.type.BigintType.BIGINT;
import static java.util.Objects.requireNonNullElseGet;

import io.airlift.slice.Slice;
import io.trino.spi.BlocksHashFactory;
import io.trino.spi.block.Block;
import io.trinokylin.plugin.vector.DictionaryEncoder;
import io.trinokylin.plugin.vector.Vector;
import io.trinokylin.store.measure.StateKind;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps the exact set of values. */
final class BitmapAccumulator extends ObjectAccumulator<LongSet> {
    private final BlocksHashFactory hashes;
    /** Numbers a dimension's values during one query. Stored states use the cube's dictionary instead. */
    private @Nullable DictionaryEncoder encoder;

    BitmapAccumulator(BlocksHashFactory hashes) {
        this.hashes = hashes;
    }

    @Override
    public void add(int[] groups, List<Vector> arguments) {
        Vector values = arguments.getFirst();
        if (StateKind.fitsInBitmap(values.type().getDisplayName())) {
            long[] bits = values.distinctBits();
            forEach(groups, values, (set, row) -> set.add(bits[row]));
            return;
        }
        encoder = requireNonNullElseGet(encoder, () -> DictionaryEncoder.grouping(values.type(), hashes));
        int[] codes = encoder.encode(values.block());
        forEach(groups, values, (set, row) -> set.add(codes[row]));
    }

    Block counts(int[] groups) {
        return results(BIGINT, groups, LongSet::size);
    }

    static Block intersections(List<BitmapAccumulator> parts, int[] groups) {
        return Vector.toBlock(
                BIGINT,
                Arrays.stream(groups)
                        .mapToLong(group -> LongSet.common(
                                parts.stream().map(part -> part.at(group)).toList()))
                        .toArray(),
                null);
    }

    @Override
    LongSet create() {
        return new LongSet();
    }

    @Override
    void merge(LongSet set, Slice stored) {
        set.addAll(stored);
    }

    @Override
    Slice serialize(LongSet set) {
        return set.serialize();
    }

    @Override
    long bytes(LongSet set) {
        return set.bytes();
    }

    @Override
    public long retainedBytes() {
        return super.retainedBytes() + (encoder == null ? 0 : encoder.retainedBytes());
    }
}
