package io.trinokylin.plugin.read;

import io.trinokylin.plugin.expr.Condition;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.scan.BucketValues;
import io.trinokylin.plugin.scan.LookupJoin;
import io.trinokylin.store.model.State;
import io.trinokylin.store.model.StoredState;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How to get a {@link Rollup}'s inputs from one cuboid's rows.
 *
 * @param values computed for each row: the keys, then what the feeds use
 */
public record Reading(
        List<Condition> conditions,
        List<Expr> values,
        List<Feed> feeds,
        List<LookupJoin> lookups,
        List<BucketValues> buckets) {
    /**
     * What a slot takes from each cuboid row: a stored state, or else a value, once for each source row that the state
     * counts.
     *
     * @param complement whether the value stands for the rows that the state does not count instead
     * @param value a position among the values
     * @param mask the position of a value that must be true for the row to count
     */
    public record Feed(
            int slot,
            StoredState stored,
            boolean complement,
            Optional<Integer> value,
            Optional<Integer> mask,
            Optional<Scaling<Integer>> scaling) {
        /** Returns the positions of the values that are computed for the rows that the mask keeps. */
        public Stream<Integer> operands() {
            return Stream.concat(value.stream(), scaling.stream().flatMap(Scaling::operands));
        }

        /** Returns the states that it reads. */
        public Stream<StoredState> states() {
            return complement ? Stream.of(stored, State.ROWS.stored()) : Stream.of(stored);
        }
    }

    public Stream<Expr> expressions() {
        return Stream.concat(conditions.stream().map(Condition::expression), values.stream());
    }
}
