package io.trinokylin.planner;

import static io.trino.spi.type.BigintType.BIGINT;

import io.airlift.slice.Slice;
import io.trino.operator.aggregation.state.LongState;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.function.AggregationFunction;
import io.trino.spi.function.AggregationState;
import io.trino.spi.function.BlockIndex;
import io.trino.spi.function.BlockPosition;
import io.trino.spi.function.CombineFunction;
import io.trino.spi.function.Constraint;
import io.trino.spi.function.InputFunction;
import io.trino.spi.function.LiteralParameters;
import io.trino.spi.function.OutputFunction;
import io.trino.spi.function.ScalarFunction;
import io.trino.spi.function.SqlType;
import io.trino.spi.function.TypeParameter;
import io.trino.spi.type.Int128;
import io.trinokylin.offer.Functions;

/** The signatures of the plugin's functions, so that plans can name them. These plans never run. */
public final class StubFunctions {
    private StubFunctions() {}

    @AggregationFunction(Functions.SKETCH)
    public static final class Sketch {
        @InputFunction
        @TypeParameter("T")
        public static void input(
                @AggregationState LongState state,
                @BlockPosition @SqlType("T") ValueBlock values,
                @BlockIndex int row,
                @SqlType("varchar") Slice function,
                @SqlType("double") double error) {}

        @CombineFunction
        public static void combine(@AggregationState LongState state, @AggregationState LongState other) {}

        @OutputFunction("varbinary")
        public static void output(@AggregationState LongState state, BlockBuilder out) {}
    }

    @AggregationFunction(Functions.SKETCH_MERGE)
    public static final class Merge {
        @InputFunction
        public static void input(@AggregationState LongState state, @SqlType("varbinary") Slice other) {}

        @CombineFunction
        public static void combine(@AggregationState LongState state, @AggregationState LongState other) {}

        @OutputFunction("varbinary")
        public static void output(@AggregationState LongState state, BlockBuilder out) {}
    }

    @ScalarFunction(Functions.SKETCH_COUNT)
    @SqlType("bigint")
    public static long count(@SqlType("varbinary") Slice state) {
        return 0;
    }

    @ScalarFunction(Functions.SKETCH_PERCENTILE)
    @SqlType("double")
    public static double percentile(@SqlType("varbinary") Slice state, @SqlType("double") double fraction) {
        return 0;
    }

    @ScalarFunction(Functions.DECIMAL_AVERAGE)
    @SqlType("decimal(38, 2)")
    public static Int128 average(@SqlType("decimal(38, 2)") Int128 sum, @SqlType("bigint") long count) {
        return sum;
    }

    @ScalarFunction(Functions.DECIMAL_PRODUCT)
    @LiteralParameters({"s", "t", "u"})
    @Constraint(variable = "u", expression = "s + t")
    @SqlType("decimal(38, u)")
    public static Int128 product(@SqlType("decimal(38, s)") Int128 sum, @SqlType("decimal(38, t)") Int128 factor) {
        return sum;
    }

    @ScalarFunction(Functions.SKETCH_SPREAD)
    @SqlType("double")
    public static double spread(
            @SqlType("varbinary") Slice state, @SqlType("boolean") boolean sample, @SqlType("boolean") boolean root) {
        return 0;
    }

    @ScalarFunction(Functions.SKETCH_VALUES)
    @SqlType("array(bigint)")
    public static Block values(@SqlType("varbinary") Slice state) {
        return BIGINT.createBlockBuilder(null, 0).build();
    }
}
