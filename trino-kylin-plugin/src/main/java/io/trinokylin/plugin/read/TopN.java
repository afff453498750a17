package io.trinokylin.plugin.read;

import static com.google.common.base.Throwables.throwIfUnchecked;

import com.google.common.collect.Comparators;
import com.google.common.primitives.Ints;
import io.trino.spi.block.Block;
import io.trino.spi.connector.SortOrder;
import io.trino.spi.function.InvocationConvention;
import io.trino.spi.type.TypeOperators;
import java.lang.invoke.MethodHandle;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Keeps a split's first rows in some order. Trino still merges the splits' rows and sorts them. */
public record TopN(int count, List<OutputColumn> columns, List<SortOrder> orders) {
    private static final InvocationConvention POSITIONS = InvocationConvention.simpleConvention(
            InvocationConvention.InvocationReturnConvention.FAIL_ON_NULL,
            InvocationConvention.InvocationArgumentConvention.BLOCK_POSITION,
            InvocationConvention.InvocationArgumentConvention.BLOCK_POSITION);

    /** Returns the positions of the first rows, given the values of the sort columns. */
    int[] select(TypeOperators operators, List<Block> values) {
        List<MethodHandle> orderings = IntStream.range(0, columns.size())
                .mapToObj(index ->
                        operators.getOrderingOperator(columns.get(index).type(), orders.get(index), POSITIONS))
                .toList();
        Comparator<Integer> order = (left, right) -> {
            int result = 0;
            for (int index = 0; result == 0 && index < values.size(); index++) {
                try {
                    result = (int)
                            orderings.get(index).invokeExact(values.get(index), (int) left, values.get(index), (int)
                                    right);
                } catch (Throwable e) {
                    throwIfUnchecked(e);
                    throw new IllegalStateException(e);
                }
            }
            return result;
        };
        return Ints.toArray(IntStream.range(0, values.getFirst().getPositionCount())
                .boxed()
                .collect(Comparators.least(count, order)));
    }
}
