package io.trinokylin.plugin.function;

import static io.trino.spi.type.VarbinaryType.VARBINARY;

import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.airlift.slice.SliceInput;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.function.AccumulatorState;
import io.trino.spi.function.AccumulatorStateFactory;
import io.trino.spi.function.AccumulatorStateMetadata;
import io.trino.spi.function.AccumulatorStateSerializer;
import io.trino.spi.function.GroupedAccumulatorState;
import io.trino.spi.type.Type;
import java.util.HashMap;
import java.util.Map;

/** For each value, the keys that it has occurred with. */
@AccumulatorStateMetadata(
        stateFactoryClass = IntersectState.Factory.class,
        stateSerializerClass = IntersectState.Serializer.class)
public interface IntersectState extends AccumulatorState {
    Map<Slice, Long> keys();

    void add(Slice value, long keys);

    void clear();

    /** Holds one state, or one for each group. */
    final class Grouped implements IntersectState, GroupedAccumulatorState {
        private static final int ENTRY_BYTES = 120;

        private final Map<Integer, Map<Slice, Long>> groups = new HashMap<>();
        private int group;
        private long bytes;

        @Override
        public void setGroupId(int groupId) {
            group = groupId;
        }

        @Override
        public void ensureCapacity(int size) {}

        @Override
        public Map<Slice, Long> keys() {
            return groups.getOrDefault(group, Map.of());
        }

        @Override
        public void add(Slice value, long keys) {
            Map<Slice, Long> own = groups.computeIfAbsent(group, _ -> new HashMap<>());
            int before = own.size();
            own.merge(value, keys, (left, right) -> left | right);
            bytes += (long) (own.size() - before) * (ENTRY_BYTES + value.length());
        }

        @Override
        public void clear() {
            groups.clear();
            bytes = 0;
        }

        @Override
        public long getEstimatedSize() {
            return bytes;
        }
    }

    /** Creates states. */
    final class Factory implements AccumulatorStateFactory<IntersectState> {
        @Override
        public IntersectState createSingleState() {
            return new Grouped();
        }

        @Override
        public IntersectState createGroupedState() {
            return new Grouped();
        }
    }

    /** Sends states between the stages of a query. */
    final class Serializer implements AccumulatorStateSerializer<IntersectState> {
        @Override
        public Type getSerializedType() {
            return VARBINARY;
        }

        @Override
        public void serialize(IntersectState state, BlockBuilder out) {
            DynamicSliceOutput output = new DynamicSliceOutput(64);
            state.keys()
                    .forEach((value, keys) ->
                            output.appendLong(keys).appendInt(value.length()).writeBytes(value));
            VARBINARY.writeSlice(out, output.slice());
        }

        @Override
        public void deserialize(Block block, int index, IntersectState state) {
            state.clear();
            SliceInput input = VARBINARY.getSlice(block, index).getInput();
            while (input.isReadable()) {
                long keys = input.readLong();
                state.add(input.readSlice(input.readInt()).copy(), keys);
            }
        }
    }
}
