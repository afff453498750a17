package io.trinokylin.plugin.measure;

import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static io.trino.spi.type.VarbinaryType.VARBINARY;
import static java.util.Objects.requireNonNullElseGet;

import io.airlift.slice.Slice;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.type.Type;
import io.trinokylin.plugin.rollup.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** Holds an object for each group, and stores it as bytes. A group that has had no value has none, and is stored as NULL. */
abstract class ObjectAccumulator<T> implements Accumulator {
    private static final int SAMPLES = 32;

    private final List<@Nullable T> objects = new ArrayList<>();

    abstract T create();

    abstract void merge(T object, Slice stored);

    abstract Slice serialize(T object);

    abstract long bytes(T object);

    final T at(int group) {
        T object = objects.get(group);
        if (object == null) {
            object = create();
            objects.set(group, object);
        }
        return object;
    }

    /** Calls the action for each row whose value is not NULL, with its group's object. */
    final void forEach(int[] groups, Vector values, ObjIntConsumer<T> action) {
        boolean[] nulls = values.nulls();
        for (int row = 0; row < groups.length; row++) {
            if (nulls == null || !nulls[row]) {
                action.accept(at(groups[row]), row);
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
    }

    @Override
    public final void merge(int[] groups, List<Vector> state) {
        Block stored = state.getFirst().block();
        forEach(groups, state.getFirst(), (object, row) -> merge(object, VARBINARY.getSlice(stored, row)));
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

    /** Estimates from a sample, since it is asked after every batch. */
    @Override
    public long retainedBytes() {
        int samples = Math.min(SAMPLES, objects.size());
        long sampled = 0;
        for (int sample = 0; sample < samples; sample++) {
            T object = objects.get((int) ((2L * sample + 1) * objects.size() / (2L * samples)));
            sampled += object == null ? 8 : 8 + bytes(object);
        }
        return samples == 0 ? 0 : sampled * objects.size() / samples;
    }
}
