package io.trinokylin.store.task;

import io.trinokylin.store.measure.StateKind;
import io.trinokylin.store.model.StoredColumn;
import io.trinokylin.store.model.StoredState;
import io.trinokylin.store.segment.Content;
import io.trinokylin.store.segment.StoredTable;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The tables that one insert aggregates its rows into.
 *
 * @param columns the columns of the insert; if it takes states, their columns follow these
 * @param snapshots lookups whose columns the writer fetches
 * @param tally present if the rows are a fact table's, whose files' {@link Content} is wanted
 * @param takesStates whether the rows come from cuboids, and so carry states, not their arguments
 * @param staged whether the files are only for a later insert to read, and so hold top-N lists uncut
 * @param memoryDivisor a writer's usual memory budget is divided by this
 */
public record Output(
        String directory,
        List<StoredColumn> columns,
        List<Snapshot> snapshots,
        Optional<Tally> tally,
        boolean takesStates,
        boolean staged,
        List<Target> targets,
        int memoryDivisor) {
    /**
     * How to count and checksum the rows of each source file.
     *
     * @param fileColumns those whose values, joined by {@link Task#FILE_KEY_SEPARATOR}, name a row's file
     */
    public record Tally(List<String> fileColumns, List<String> checksummed, List<String> withExtent) {}

    /** Returns the output of an insert whose columns are one target's dimensions. */
    public static Output ofRows(String directory, Target target) {
        return new Output(
                directory, target.dimensions(), List.of(), Optional.empty(), false, false, List.of(target), 1);
    }

    /** Returns the output of an insert of cuboid rows, which have the first target's columns. */
    public static Output ofStates(String directory, List<Target> targets) {
        return new Output(
                directory, targets.getFirst().dimensions(), List.of(), Optional.empty(), true, false, targets, 1);
    }

    public Output dividingMemoryBy(int divisor) {
        return new Output(directory, columns, snapshots, tally, takesStates, staged, targets, divisor);
    }

    /**
     * A lookup of the insert's rows.
     *
     * @param link the column that leads to a row's match: its foreign key or, if Trino has made the join, the match's
     *     position
     * @param primaryKey present if the link is a foreign key
     * @param matched the dimension that says whether a row has a match
     */
    public record Snapshot(String link, Optional<String> primaryKey, String matched, Task.Input table) {}

    /** A table to write. */
    public record Target(List<StoredColumn> dimensions, List<StoredState> states) {
        public List<String> dimensionIds() {
            return dimensions.stream().map(StoredColumn::id).toList();
        }

        public List<String> stateIds() {
            return states.stream().map(StoredState::id).toList();
        }

        /** Returns the columns that its states aggregate. */
        public Stream<StoredColumn> arguments() {
            return states.stream().flatMap(state -> state.arguments().stream());
        }

        /** Returns the columns of the rows that it is built from. */
        public Stream<StoredColumn> columns() {
            return Stream.concat(dimensions.stream(), arguments());
        }

        public boolean covers(Target other) {
            return dimensions.containsAll(other.dimensions) && states.containsAll(other.states);
        }

        /**
         * Returns whether its files hold less than was aggregated, so that no other table should be computed from them.
         */
        public boolean cutsLists() {
            return states.stream().anyMatch(state -> state.kind() == StateKind.TOP);
        }

        public Task.Input in(StoredTable table) {
            return new Task.Input(dimensions, states, table.files());
        }
    }
}
