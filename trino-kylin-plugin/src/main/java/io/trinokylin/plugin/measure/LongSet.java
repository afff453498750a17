package io.trinokylin.plugin.measure;

import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** An exact set of longs. Those that fit in 32 bits, which most do, go in the faster kind of bitmap. */
final class LongSet {
    private final RoaringBitmap narrow = new RoaringBitmap();
    private @Nullable Roaring64NavigableMap wide;

    void add(long value) {
        if (value == (int) value) {
            narrow.add((int) value);
        } else {
            wide().addLong(value);
        }
    }

    private Roaring64NavigableMap wide() {
        if (wide == null) {
            wide = new Roaring64NavigableMap();
        }
        return wide;
    }

    /** Adds a stored set: the 32-bit bitmap, then the 64-bit one if there is one, both in Roaring's portable format. */
    void addAll(Slice stored) {
        try {
            RoaringBitmap low = new RoaringBitmap();
            low.deserialize(stored.toByteBuffer());
            narrow.or(low);
            int used = low.serializedSizeInBytes();
            if (used < stored.length()) {
                Roaring64NavigableMap high = new Roaring64NavigableMap();
                high.deserializePortable(new DataInputStream(
                        stored.slice(used, stored.length() - used).getInput()));
                wide().or(high);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Slice serialize() {
        ByteBuffer low = ByteBuffer.allocate(narrow.serializedSizeInBytes());
        narrow.serialize(low);
        if (wide == null) {
            return Slices.wrappedBuffer(low.array());
        }
        DynamicSliceOutput output = new DynamicSliceOutput(low.capacity() * 2);
        output.writeBytes(low.array());
        try {
            wide.serializePortable(new DataOutputStream(output));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return output.slice();
    }

    long[] values() {
        return LongStream.concat(narrow.stream().asLongStream(), wide == null ? LongStream.empty() : wide.stream())
                .toArray();
    }

    long size() {
        return narrow.getLongCardinality() + (wide == null ? 0 : wide.getLongCardinality());
    }

    /** Returns how many values are in all of the sets. */
    static long common(List<LongSet> sets) {
        return sets.stream()
                        .map(set -> set.narrow)
                        .reduce((left, right) -> RoaringBitmap.and(left, right))
                        .map(RoaringBitmap::getLongCardinality)
                        .orElse(0L)
                + sets.stream()
                        .map(LongSet::wide)
                        .reduce(LongSet::both)
                        .map(Roaring64NavigableMap::getLongCardinality)
                        .orElse(0L);
    }

    private static Roaring64NavigableMap both(Roaring64NavigableMap left, Roaring64NavigableMap right) {
        Roaring64NavigableMap both = new Roaring64NavigableMap();
        both.or(left);
        both.and(right);
        return both;
    }

    long bytes() {
        return 150
                + 2 * narrow.getLongSizeInBytes()
                + 48L * narrow.getContainerCount()
                + (wide == null ? 0 : 4 * wide.getLongSizeInBytes());
    }
}
