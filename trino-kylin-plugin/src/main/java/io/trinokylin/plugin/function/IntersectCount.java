package io.trinokylin.plugin.function;

import static io.trino.spi.StandardErrorCode.INVALID_FUNCTION_ARGUMENT;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.TypeUtils.readNativeValue;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.function.AggregationFunction;
import io.trino.spi.function.AggregationState;
import io.trino.spi.function.BlockIndex;
import io.trino.spi.function.BlockPosition;
import io.trino.spi.function.CombineFunction;
import io.trino.spi.function.Convention;
import io.trino.spi.function.Description;
import io.trino.spi.function.InputFunction;
import io.trino.spi.function.InvocationConvention;
import io.trino.spi.function.OperatorDependency;
import io.trino.spi.function.OperatorType;
import io.trino.spi.function.OutputFunction;
import io.trino.spi.function.SqlType;
import io.trino.spi.function.TypeParameter;
import io.trino.spi.type.Int128;
import io.trino.spi.type.StandardTypes;
import io.trino.spi.type.Type;
import io.trinokylin.plugin.vector.Vector;
import io.trinokylin.store.measure.StateKind;
import java.lang.invoke.MethodHandle;
import java.util.Objects;

/** Retention: {@code intersect_count(user_id, day, ARRAY[d1, d2])} counts the users who have a row on both days. */
@AggregationFunction("intersect_count")
@Description("Counts the distinct values that occur with every one of the keys")
public final class IntersectCount {
    /** A value's keys are the bits of a long. */
    public static final int MAX_KEYS = Long.SIZE;

    private IntersectCount() {}

    @InputFunction
    @TypeParameter("T")
    @TypeParameter("K")
    public static void input(
            @TypeParameter("T") Type type,
            @OperatorDependency(
                            operator = OperatorType.EQUAL,
                            argumentTypes = {"K", "K"},
                            convention =
                                    @Convention(
                                            arguments = {
                                                InvocationConvention.InvocationArgumentConvention
                                                        .BLOCK_POSITION_NOT_NULL,
                                                InvocationConvention.InvocationArgumentConvention
                                                        .BLOCK_POSITION_NOT_NULL
                                            },
                                            result = InvocationConvention.InvocationReturnConvention.NULLABLE_RETURN))
                    MethodHandle equal,
            @AggregationState IntersectState state,
            @BlockPosition @SqlType("T") ValueBlock values,
            @BlockIndex int row,
            @BlockPosition @SqlType("K") ValueBlock keys,
            @BlockIndex int keyRow,
            @SqlType("array(K)") Block wanted)
            throws Throwable {
        int count = wanted.getPositionCount();
        if (count > MAX_KEYS) {
            throw new TrinoException(INVALID_FUNCTION_ARGUMENT, "intersect_count takes at most " + MAX_KEYS + " keys");
        }
        long found = 0;
        for (int index = 0; index < count; index++) {
            if (!wanted.isNull(index)
                    && Objects.equals((Boolean) equal.invokeExact((Block) keys, keyRow, wanted, index), true)) {
                found |= 1L << index;
            }
        }
        if (found != 0) {
            // The bits above the last key are set, so that a value with every key has all bits set.
            state.add(identity(type, values, row), count == MAX_KEYS ? found : found | -1L << count);
        }
    }

    private static Slice identity(Type type, ValueBlock values, int row) {
        if (StateKind.fitsInBitmap(type.getDisplayName())) {
            Slice bits = Slices.allocate(Long.BYTES);
            bits.setLong(0, new Vector(type, values.getRegion(row, 1)).distinctBits()[0]);
            return bits;
        }
        return switch (readNativeValue(type, values, row)) {
            case Slice bytes -> bytes.copy();
            case Int128 decimal -> Slices.wrappedBuffer(decimal.toBigEndianBytes());
            default ->
                throw new TrinoException(
                        NOT_SUPPORTED,
                        "intersect_count counts numbers, text, dates and timestamps, and not " + type.getDisplayName());
        };
    }

    @CombineFunction
    public static void combine(@AggregationState IntersectState state, @AggregationState IntersectState other) {
        other.keys().forEach(state::add);
    }

    @OutputFunction(StandardTypes.BIGINT)
    public static void output(@AggregationState IntersectState state, BlockBuilder out) {
        BIGINT.writeLong(
                out,
                state.keys().values().stream().filter(found -> found == -1L).count());
    }
}
