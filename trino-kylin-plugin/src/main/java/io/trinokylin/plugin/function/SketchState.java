package io.trinokylin.plugin.function;

import static io.trino.spi.type.VarbinaryType.VARBINARY;
import static java.util.Objects.requireNonNullElseGet;

import io.airlift.slice.Slice;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.function.AccumulatorState;
import io.trino.spi.function.AccumulatorStateFactory;
import io.trino.spi.function.AccumulatorStateMetadata;
import io.trino.spi.function.AccumulatorStateSerializer;
import io.trino.spi.function.GroupedAccumulatorState;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import io.trinokylin.plugin.measure.Sketches;
import io.trinokylin.plugin.vector.Vector;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The state of the aggregates in {@link SketchFunctions}. */
@AccumulatorStateMetadata(
        stateFactoryClass = SketchState.Factory.class,
        stateSerializerClass = SketchState.Serializer.class)
public interface SketchState extends AccumulatorState {
    void add(Supplier<Sketches> empty, Vector value);

    void merge(@Nullable Slice state);

    @Nullable
    Slice state();

    void clear();

    default void write(BlockBuilder out) {
        TypeUtils.writeNativeValue(VARBINARY, out, state());
    }

    /** Holds one state, or one for each group. */
    final class Grouped implements SketchState, GroupedAccumulatorState {
        private @Nullable Sketches sketches;
        private int group;

        @Override
        public void setGroupId(int groupId) {
            group = groupId;
        }

        @Override
        public void ensureCapacity(int size) {}

        @Override
        public void add(Supplier<Sketches> empty, Vector value) {
            sketches = requireNonNullElseGet(sketches, empty);
            sketches.add(group, value);
        }

        @Override
        public void merge(@Nullable Slice state) {
            if (state != null) {
                sketches = requireNonNullElseGet(sketches, () -> Sketches.like(state))
                        .merge(group, state);
            }
        }

        @Override
        public @Nullable Slice state() {
            return sketches == null ? null : sketches.state(group);
        }

        @Override
        public void clear() {
            sketches = null;
        }

        @Override
        public long getEstimatedSize() {
            return sketches == null ? 0 : sketches.retainedBytes();
        }
    }

    /** Creates states. */
    final class Factory implements AccumulatorStateFactory<SketchState> {
        @Override
        public SketchState createSingleState() {
            return new Grouped();
        }

        @Override
        public SketchState createGroupedState() {
            return new Grouped();
        }
    }

    /** Sends states between the stages of a query. */
    final class Serializer implements AccumulatorStateSerializer<SketchState> {
        @Override
        public Type getSerializedType() {
            return VARBINARY;
        }

        @Override
        public void serialize(SketchState state, BlockBuilder out) {
            state.write(out);
        }

        @Override
        public void deserialize(Block block, int index, SketchState state) {
            state.clear();
            state.merge(VARBINARY.getSlice(block, index));
        }
    }
}
