package io.trinokylin.plugin.read;

import io.trino.spi.type.Type;
import io.trinokylin.plugin.query.Wanted;
import io.trinokylin.store.measure.MeasureFunction;
import io.trinokylin.store.measure.State;
import io.trinokylin.store.measure.StoredState;
import java.util.List;
import java.util.Optional;

/** How cuboid rows become a query's groups. Positions refer to a {@link CubeSplit.Reading}'s values, which begin with the keys. */
public record Rollup(List<Type> keyTypes, List<Slot> slots, List<Result> results, Wanted wanted) {
    /** One state per group, of the given kind and argument types. */
    public record Slot(StoredState state, List<Feed> feeds) {}

    /**
     * What a slot takes from each cuboid row: a stored state, or else a value, once for each source row that the row stands for.
     *
     * @param mask a value that must be true for the row to count
     */
    public record Feed(StoredState stored, Optional<Integer> value, Optional<Integer> mask) {
        public static Feed ofState(StoredState state, Optional<Integer> mask) {
            return new Feed(state, Optional.empty(), mask);
        }

        public static Feed ofValue(int value, Optional<Integer> mask) {
            return new Feed(State.ROWS.stored(), Optional.of(value), mask);
        }
    }

    /** An aggregate, the slots that it is computed from, and the fractions of a percentile. */
    public record Result(MeasureFunction function, Type type, List<Integer> slots, List<Double> fractions) {}

    /** Returns the stored states that are read. */
    public List<StoredState> states() {
        return slots.stream()
                .flatMap(slot -> slot.feeds().stream())
                .map(Feed::stored)
                .distinct()
                .toList();
    }
}
