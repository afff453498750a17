package io.trinokylin.plugin.measure;

import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static io.trino.spi.type.VarbinaryType.VARBINARY;
import static java.util.Objects.requireNonNullElseGet;

import com.google.common.primitives.Ints;
import io.airlift.slice.Slice;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.type.Type;
import io.trinokylin.plugin.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Holds an object for each group, and stores it as bytes. A group that has had no value has none, and is stored as
 * NULL.
 */
abstract class ObjectAccumulator<T> implements Accumulator {
    /** About the most that one more value adds to an object, with the room that its arrays keep spare. */
    static final int BYTES_PER_VALUE = 48;

    private final List<@Nullable T> objects = new ArrayList<>();

    /** Each object's size when it was last measured, and about the most that it can have grown since. */
    private int[] measured = new int[0];

    private int[] growth = new int[0];
    private long objectBytes;

    abstract T create();

    abstract void merge(T object, Slice stored);

    abstract Slice serialize(T object);

    abstract long bytes(T object);

    final T at(int group) {
        T object = objects.get(group);
        if (object == null) {
            object = create();
            objects.set(group, object);
            measure(group, object);
        }
        return object;
    }

    /**
     * Accounts for a change to a group's object. Measuring one can be slow, so that waits until it may have grown by a
     * quarter.
     */
    final void grew(int group, int bytes) {
        growth[group] += bytes;
        objectBytes += bytes;
        if (growth[group] > measured[group] / 4 + 256) {
            measure(group, at(group));
        }
    }

    private void measure(int group, T object) {
        int size = Ints.saturatedCast(bytes(object));
        objectBytes += (long) size - measured[group] - growth[group];
        measured[group] = size;
        growth[group] = 0;
    }

    /** Calls the action for each row whose value is not NULL, with its group's object. */
    final void forEach(int[] groups, Vector values, ObjIntConsumer<T> action) {
        forEach(groups, values, _ -> BYTES_PER_VALUE, action);
    }

    final void forEach(int[] groups, Vector values, IntUnaryOperator bytesAdded, ObjIntConsumer<T> action) {
        boolean[] nulls = values.nulls();
        for (int row = 0; row < groups.length; row++) {
            if (nulls == null || !nulls[row]) {
                action.accept(at(groups[row]), row);
                grew(groups[row], bytesAdded.applyAsInt(row));
            }
        }
    }

    @Override
    public final List<Type> stateTypes() {
        return List.of(VARBINARY);
    }

    @Override
    public final void grow(int groupCount) {
        while (objects.size() < groupCount) {
            objects.add(null);
        }
        if (groupCount > measured.length) {
            measured = Arrays.copyOf(measured, Accumulator.capacity(measured.length, groupCount));
            growth = Arrays.copyOf(growth, measured.length);
        }
    }

    @Override
    public final void merge(int[] groups, List<Vector> state) {
        Block stored = state.getFirst().block();
        forEach(
                groups,
                state.getFirst(),
                row -> 2 * VARBINARY.getSlice(stored, row).length(),
                (object, row) -> merge(object, VARBINARY.getSlice(stored, row)));
    }

    @Override
    public final List<Vector> state(int[] groups) {
        return write(groups, this::serialize);
    }

    final List<Vector> write(int[] groups, Function<T, Slice> serializer) {
        BlockBuilder builder = VARBINARY.createBlockBuilder(null, groups.length);
        for (int group : groups) {
            T object = objects.get(group);
            writeNativeValue(VARBINARY, builder, object == null ? null : serializer.apply(object));
        }
        return List.of(new Vector(VARBINARY, builder.build()));
    }

    /** Returns a result for each of the groups, given one for a group's object. */
    final Block results(Type type, int[] groups, Function<T, @Nullable Object> result) {
        BlockBuilder builder = type.createBlockBuilder(null, groups.length);
        for (int group : groups) {
            writeNativeValue(type, builder, result.apply(requireNonNullElseGet(objects.get(group), this::create)));
        }
        return builder.build();
    }

    @Override
    public long retainedBytes() {
        return 14L * measured.length + objectBytes;
    }
}
