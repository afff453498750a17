package io.trinokylin.plugin.vector;

import static com.google.common.base.Throwables.throwIfUnchecked;
import static io.trino.spi.type.DateType.DATE;

import io.trino.spi.block.Block;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.function.InvocationConvention;
import io.trino.spi.function.InvocationConvention.InvocationArgumentConvention;
import io.trino.spi.function.InvocationConvention.InvocationReturnConvention;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeOperators;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.lang.invoke.MethodHandle;
import java.util.stream.IntStream;

/** Trino's own orderings of values. */
public final class Comparisons {
    private static final InvocationConvention POSITIONS = InvocationConvention.simpleConvention(
            InvocationReturnConvention.FAIL_ON_NULL,
            InvocationArgumentConvention.BLOCK_POSITION_NOT_NULL,
            InvocationArgumentConvention.BLOCK_POSITION_NOT_NULL);

    /** Compares two values, neither of them NULL. */
    public interface Comparison {
        long compare(Block left, int leftPosition, Block right, int rightPosition);
    }

    private Comparisons() {}

    /** Returns the ascending order, with NaN at the given end. */
    public static Comparison of(TypeOperators operators, Type type, boolean nanLast) {
        MethodHandle operator = nanLast
                ? operators.getComparisonUnorderedLastOperator(type, POSITIONS)
                : operators.getComparisonUnorderedFirstOperator(type, POSITIONS);
        return (left, leftPosition, right, rightPosition) -> {
            try {
                return (long) operator.invokeExact(left, leftPosition, right, rightPosition);
            } catch (Throwable e) {
                throwIfUnchecked(e);
                throw new IllegalStateException(e);
            }
        };
    }

    /** Returns whether the type's values are longs that sort as longs do. */
    public static boolean sortsAsLong(Type type) {
        return type.getJavaType() == long.class
                && (Types.isInteger(type)
                        || type.equals(DATE)
                        || type instanceof DecimalType
                        || type instanceof TimestampType);
    }

    /** Returns each value's place in ascending order, with NULL last. Values that have no order keep their places. */
    public static int[] ranks(TypeOperators operators, Type type, ValueBlock values) {
        int[] sorted = IntStream.range(0, values.getPositionCount()).toArray();
        if (type.isOrderable() && type.getTypeParameters().isEmpty()) {
            long[] bits = sortsAsLong(type) ? new Vector(type, values).bits() : null;
            Comparison comparison = of(operators, type, true);
            IntArrays.quickSort(sorted, (left, right) -> {
                if (values.isNull(left) || values.isNull(right)) {
                    return Boolean.compare(values.isNull(left), values.isNull(right));
                }
                return bits != null
                        ? Long.compare(bits[left], bits[right])
                        : Long.signum(comparison.compare(values, left, values, right));
            });
        }
        int[] ranks = new int[sorted.length];
        for (int rank = 0; rank < sorted.length; rank++) {
            ranks[sorted[rank]] = rank;
        }
        return ranks;
    }
}
