package io.trinokylin.plugin.read;

import static java.util.Objects.requireNonNull;

import io.trino.spi.connector.ConnectorSession;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.query.ResultShape;
import io.trinokylin.plugin.scan.Evaluator;
import io.trinokylin.plugin.scan.Rows;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Runs parts of a roll-up on the coordinator, only to see whether they fail. */
public record TrialRuns(CubePageSource.Factory rollups, ConnectorSession session) {
    private static final Rollup NO_GROUPS = new Rollup(List.of(), List.of(), List.of(), ResultShape.GROUPS);

    /** Evaluates each value on the rows on which a roll-up would, and returns true. */
    public boolean evaluate(List<CubeSplit.Part> parts) {
        try (RowGroups rowGroups = new RowGroups(rollups, session, CubeSplit.whole(NO_GROUPS, parts))) {
            Evaluator evaluator = rowGroups.evaluator();
            while (rowGroups.hasNext()) {
                RowGroups.Batch batch = rowGroups.next();
                List<Expr> values = batch.reading().values();
                for (int index = 0; index < values.size() && batch.rows().count() > 0; index++) {
                    for (Optional<Integer> mask : masksOf(batch.reading(), index)) {
                        Rows rows = mask.map(
                                        known -> batch.rows().subset(evaluator.where(batch.rows(), values.get(known))))
                                .orElse(batch.rows());
                        if (rows.count() > 0) {
                            requireNonNull(evaluator.evaluate(rows, values.get(index)));
                        }
                    }
                }
            }
        }
        return true;
    }

    /**
     * Returns the masks under which a value is used. Keys and masks are used on all rows, and have positions of their
     * own.
     */
    private static List<Optional<Integer>> masksOf(Reading reading, int value) {
        List<Optional<Integer>> masks = reading.feeds().stream()
                .filter(feed -> feed.operands().anyMatch(position -> position == value))
                .map(Reading.Feed::mask)
                .distinct()
                .toList();
        return masks.isEmpty() ? List.of(Optional.empty()) : masks;
    }

    /** Computes some of a roll-up's results for all its groups. Returns false if the groups do not fit in memory. */
    public boolean compute(CubeSplit split, Predicate<Rollup.Result> wanted) {
        Optional<Groups> groups = rollups.rollUp(session, split);
        List<Rollup.Result> results = split.rollup().results();
        groups.ifPresent(all -> IntStream.range(0, results.size())
                .filter(index -> wanted.test(results.get(index)))
                .forEach(index -> all.column(
                        new OutputColumn(
                                split.rollup().keyTypes().size() + index,
                                "",
                                results.get(index).type()),
                        IntStream.range(0, all.size()).toArray())));
        return groups.isPresent();
    }
}
