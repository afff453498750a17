package io.trinokylin.plugin.read;

import io.trinokylin.plugin.expr.Condition;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.scan.BucketValues;
import io.trinokylin.plugin.scan.LookupJoin;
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
     * What a slot takes from each cuboid row: a stored state, or else a value, once for each source row that the row
     * stands for.
     *
     * @param value a position among the values
     * @param mask the position of a value that must be true for the row to count
     */
    public record Feed(int slot, StoredState stored, Optional<Integer> value, Optional<Integer> mask) {}

    public Stream<Expr> expressions() {
        return Stream.concat(conditions.stream().map(Condition::expression), values.stream());
    }
}
