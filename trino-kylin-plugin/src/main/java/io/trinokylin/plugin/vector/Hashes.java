package io.trinokylin.plugin.vector;

import static com.google.common.base.Throwables.throwIfUnchecked;

import io.trino.spi.block.Block;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.function.InvocationConvention;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeOperators;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Trino's own 64-bit hashes, which are equal for values that GROUP BY takes as one. */
public final class Hashes {
    /** What NULL hashes to. */
    public static final long NULL = 0x5bd1e9955bd1e995L;

    /** Hashes one value. */
    public interface Hasher {
        long hash(Block block, int position);
    }

    private Hashes() {}

    public static Hasher of(TypeOperators operators, Type type) {
        MethodHandle operator = operators.getXxHash64Operator(
                type,
                InvocationConvention.simpleConvention(
                        InvocationConvention.InvocationReturnConvention.FAIL_ON_NULL,
                        InvocationConvention.InvocationArgumentConvention.BLOCK_POSITION_NOT_NULL));
        return (block, position) -> {
            try {
                return block.isNull(position) ? NULL : (long) operator.invokeExact(block, position);
            } catch (Throwable e) {
                throwIfUnchecked(e);
                throw new IllegalStateException(e);
            }
        };
    }

    /** Hashes a column, and each entry of a dictionary only once. */
    public static long[] ofAll(TypeOperators operators, Vector column) {
        Hasher hasher = of(operators, column.type());
        Block block = column.block();
        ValueBlock entries = block.getUnderlyingValueBlock();
        long[] hashes = new long[block.getPositionCount()];
        if (entries.getPositionCount() < hashes.length) {
            long[] byEntry = IntStream.range(0, entries.getPositionCount())
                    .mapToLong(entry -> hasher.hash(entries, entry))
                    .toArray();
            Arrays.setAll(hashes, row -> byEntry[block.getUnderlyingValuePosition(row)]);
        } else {
            Arrays.setAll(hashes, row -> hasher.hash(block, row));
        }
        return hashes;
    }
}
