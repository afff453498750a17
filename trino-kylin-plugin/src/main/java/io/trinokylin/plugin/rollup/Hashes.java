package io.trinokylin.plugin.rollup;

import static com.google.common.base.Throwables.throwIfUnchecked;

import io.trino.spi.block.Block;
import io.trino.spi.function.InvocationConvention;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeOperators;
import java.lang.invoke.MethodHandle;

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
}
