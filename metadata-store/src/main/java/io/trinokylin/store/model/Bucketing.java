package io.trinokylin.store.model;

import io.trinokylin.store.measure.StateKind;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A dimension that cuts a column of times into buckets, such as {@code date_trunc('hour', ts)}. Each segment records
 * the earliest and the latest value in each of them.
 *
 * @param column of the fact table: a date, a timestamp, or a count of seconds or milliseconds
 */
public record Bucketing(String name, ModelExpression dimension, Column column) {
    private static final String TIMES = "date|timestamp.*";
    private static final Set<String> COARSEN_NUMBERS =
            Set.of("from_unixtime", "from_unixtime_nanos", "$divide", "$modulo", "$modulus");

    public static List<Bucketing> of(Cube cube) {
        return cube.dimensions().stream()
                .filter(dimension -> cutsTime(dimension.expression()))
                .map(dimension -> new Bucketing(
                        dimension.name(),
                        dimension.expression(),
                        dimension.expression().columns().getFirst()))
                .toList();
    }

    private static boolean cutsTime(ModelExpression expression) {
        if (expression.columns().size() != 1
                || expression.asColumn().isPresent()
                || !expression.type().matches(TIMES + "|tinyint|smallint|integer|bigint|double|decimal.*|varchar.*")) {
            return false;
        }
        Column column = expression.columns().getFirst();
        return column.ofFact()
                && (column.type().matches(TIMES)
                        || (column.type().matches("integer|bigint") && coarsens(expression.tree())));
    }

    private static boolean coarsens(ExpressionTree tree) {
        return tree.kind() == ExpressionTree.Kind.CALL
                && (COARSEN_NUMBERS.contains(tree.text())
                        || tree.arguments().stream().anyMatch(Bucketing::coarsens));
    }

    /** Returns the key of its table among a segment's summaries. */
    public String summaryId() {
        return "buckets of " + dimension.id();
    }

    /**
     * Returns what is recorded of each bucket: its rows, how many of them have a value, and the least and the greatest
     * value.
     */
    public List<State> states() {
        return Stream.concat(
                        Stream.of(State.ROWS),
                        Stream.of(StateKind.COUNT, StateKind.MIN, StateKind.MAX)
                                .map(kind -> new State(kind, List.of(column.expression()), 0)))
                .toList();
    }
}
