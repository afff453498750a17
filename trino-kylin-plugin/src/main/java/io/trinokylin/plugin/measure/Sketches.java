package io.trinokylin.plugin.measure;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.VarbinaryType.VARBINARY;

import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeOperators;
import io.trino.spi.type.TypeUtils;
import io.trinokylin.plugin.vector.Vector;
import io.trinokylin.store.measure.MeasureFunction;
import io.trinokylin.store.measure.StateKind;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Bitmaps and sketches of one kind, as they travel through a query that the add-on has split: a byte for the kind, then
 * the state as a cuboid stores it. The columns of a variance's state follow each other.
 */
public final class Sketches {
    private static final List<StateKind> KINDS =
            List.of(StateKind.BITMAP, StateKind.HLL, StateKind.DIGEST, StateKind.MOMENTS);
    private static final TypeOperators OPERATORS = new TypeOperators();

    /**
     * A union keeps the precision of its coarsest input, so this only needs to be the finest that a query can ask for.
     */
    private static final int MOST_REGISTER_BITS = 16;

    private final StateKind kind;
    private final Accumulator states;

    private Sketches(StateKind kind, int registerBits) {
        this.kind = kind;
        this.states = switch (kind) {
            case HLL -> new HllAccumulator(registerBits, OPERATORS);
            case DIGEST -> new DigestAccumulator();
            case MOMENTS -> new MomentsAccumulator();
            default ->
                new BitmapAccumulator((_, _, _) -> {
                    throw new IllegalArgumentException("Only values that are their own numbers can travel in a bitmap");
                });
        };
    }

    /** Returns empty states for an aggregate function. */
    public static Sketches of(String function, double error) {
        return new Sketches(
                MeasureFunction.of(function, function.equals("count"))
                        .orElseThrow()
                        .kinds()
                        .getFirst(),
                MeasureFunction.registerBits(error).orElse(MOST_REGISTER_BITS));
    }

    /** Returns empty states of the same kind as a travelling one. */
    public static Sketches like(Slice state) {
        return new Sketches(KINDS.get(state.getByte(0)), MOST_REGISTER_BITS);
    }

    public void add(int group, Vector value) {
        states.grow(group + 1);
        states.add(new int[] {group}, List.of(value));
    }

    public Sketches merge(int group, Slice state) {
        states.grow(group + 1);
        Slice stored = state.slice(1, state.length() - 1);
        List<Vector> columns = new ArrayList<>();
        for (Type type : states.stateTypes()) {
            columns.add(new Vector(
                    type,
                    type.equals(VARBINARY)
                            ? TypeUtils.writeNativeValue(VARBINARY, stored)
                            : Vector.toBlock(type, new long[] {stored.getLong(columns.size() * Long.BYTES)}, null)));
        }
        states.merge(new int[] {group}, columns);
        return this;
    }

    /** Returns a group's state, or null if it has had no value. */
    public @Nullable Slice state(int group) {
        states.grow(group + 1);
        return (Slice) TypeUtils.readNativeValue(VARBINARY, travelling(kind, states, new int[] {group}), 0);
    }

    /** Returns the first group's number of distinct values. */
    public long count() {
        return BIGINT.getLong(
                states instanceof HllAccumulator sketch
                        ? sketch.estimates(new int[1])
                        : ((BitmapAccumulator) states).counts(new int[1]),
                0);
    }

    /** Returns the numbers in the first group's bitmap. */
    public long[] values() {
        return ((BitmapAccumulator) states).at(0).values();
    }

    public double percentile(double fraction) {
        return DOUBLE.getDouble(((DigestAccumulator) states).percentiles(DOUBLE, List.of(fraction), new int[1]), 0);
    }

    /** Returns the first group's variance or standard deviation, or null if it has too few values. */
    public @Nullable Double spread(boolean sample, boolean root) {
        return (Double)
                TypeUtils.readNativeValue(DOUBLE, ((MomentsAccumulator) states).spread(sample, root, new int[1]), 0);
    }

    public long retainedBytes() {
        return states.retainedBytes();
    }

    static Block travelling(StateKind kind, Accumulator states, int[] groups) {
        List<Vector> columns = states.state(groups);
        BlockBuilder marked = VARBINARY.createBlockBuilder(null, groups.length);
        DynamicSliceOutput bytes = new DynamicSliceOutput(64);
        for (int row = 0; row < groups.length; row++) {
            if (columns.getFirst().block().isNull(row)) {
                marked.appendNull();
                continue;
            }
            bytes.reset();
            bytes.writeByte(KINDS.indexOf(kind));
            for (Vector column : columns) {
                if (column.type().equals(VARBINARY)) {
                    bytes.writeBytes(VARBINARY.getSlice(column.block(), row));
                } else {
                    bytes.writeLong(column.bits()[row]);
                }
            }
            VARBINARY.writeSlice(marked, bytes.slice());
        }
        return marked.build();
    }
}
