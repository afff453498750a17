package io.trinokylin.plugin.function;

import static io.trino.spi.type.BigintType.BIGINT;

import io.airlift.slice.Slice;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.function.AggregationFunction;
import io.trino.spi.function.AggregationState;
import io.trino.spi.function.BlockIndex;
import io.trino.spi.function.BlockPosition;
import io.trino.spi.function.CombineFunction;
import io.trino.spi.function.InputFunction;
import io.trino.spi.function.OutputFunction;
import io.trino.spi.function.ScalarFunction;
import io.trino.spi.function.SqlNullable;
import io.trino.spi.function.SqlType;
import io.trino.spi.function.TypeParameter;
import io.trino.spi.type.StandardTypes;
import io.trino.spi.type.Type;
import io.trinokylin.offer.Functions;
import io.trinokylin.plugin.measure.Sketches;
import io.trinokylin.plugin.vector.Vector;
import org.jspecify.annotations.Nullable;

/** The hidden functions with which the add-on splits a distinct count, a percentile or a variance into stages. */
public final class SketchFunctions {

    private SketchFunctions() {}

    /** Gives on raw rows what a cube gives from its stored states. */
    @AggregationFunction(value = Functions.SKETCH, hidden = true)
    public static final class Collect {
        private Collect() {}

        @InputFunction
        @TypeParameter("T")
        public static void input(
                @TypeParameter("T") Type type,
                @AggregationState SketchState state,
                @BlockPosition @SqlType("T") ValueBlock values,
                @BlockIndex int row,
                @SqlType(StandardTypes.VARCHAR) Slice function,
                @SqlType(StandardTypes.DOUBLE) double error) {
            state.add(() -> Sketches.of(function.toStringUtf8(), error), new Vector(type, values.getRegion(row, 1)));
        }

        @CombineFunction
        public static void combine(@AggregationState SketchState state, @AggregationState SketchState other) {
            state.merge(other.state());
        }

        @OutputFunction(StandardTypes.VARBINARY)
        public static void output(@AggregationState SketchState state, BlockBuilder out) {
            state.write(out);
        }
    }

    /** Merges states. */
    @AggregationFunction(value = Functions.SKETCH_MERGE, hidden = true)
    public static final class Merge {
        private Merge() {}

        @InputFunction
        public static void input(@AggregationState SketchState state, @SqlType(StandardTypes.VARBINARY) Slice other) {
            state.merge(other);
        }

        @CombineFunction
        public static void combine(@AggregationState SketchState state, @AggregationState SketchState other) {
            state.merge(other.state());
        }

        @OutputFunction(StandardTypes.VARBINARY)
        public static void output(@AggregationState SketchState state, BlockBuilder out) {
            state.write(out);
        }
    }

    @ScalarFunction(value = Functions.SKETCH_COUNT, hidden = true)
    @SqlType(StandardTypes.BIGINT)
    public static long count(@SqlType(StandardTypes.VARBINARY) Slice state) {
        return Sketches.like(state).merge(0, state).count();
    }

    @ScalarFunction(value = Functions.SKETCH_PERCENTILE, hidden = true)
    @SqlType(StandardTypes.DOUBLE)
    public static double percentile(
            @SqlType(StandardTypes.VARBINARY) Slice state, @SqlType(StandardTypes.DOUBLE) double fraction) {
        return Sketches.like(state).merge(0, state).percentile(fraction);
    }

    @ScalarFunction(value = Functions.SKETCH_VALUES, hidden = true)
    @SqlType("array(bigint)")
    public static Block values(@SqlType(StandardTypes.VARBINARY) Slice state) {
        return Vector.toBlock(BIGINT, Sketches.like(state).merge(0, state).values(), null);
    }

    @ScalarFunction(value = Functions.SKETCH_SPREAD, hidden = true)
    @SqlNullable
    @SqlType(StandardTypes.DOUBLE)
    public static @Nullable Double spread(
            @SqlType(StandardTypes.VARBINARY) Slice state,
            @SqlType(StandardTypes.BOOLEAN) boolean sample,
            @SqlType(StandardTypes.BOOLEAN) boolean root) {
        return Sketches.like(state).merge(0, state).spread(sample, root);
    }
}
