package io.trinokylin.plugin.planning;

import static io.trino.spi.type.VarbinaryType.VARBINARY;

import com.google.common.collect.Streams;
import io.airlift.units.DataSize;
import io.trino.spi.block.Block;
import io.trinokylin.plugin.expr.Condition;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.expr.Exprs;
import io.trinokylin.plugin.match.MeasureMatcher;
import io.trinokylin.plugin.measure.Accumulator;
import io.trinokylin.plugin.query.Aggregation;
import io.trinokylin.plugin.query.NoMatch;
import io.trinokylin.plugin.query.Remainder;
import io.trinokylin.plugin.query.SourceShare;
import io.trinokylin.plugin.query.StarQuery;
import io.trinokylin.plugin.read.CubePageSource;
import io.trinokylin.plugin.read.Rollup;
import io.trinokylin.plugin.scan.Evaluator;
import io.trinokylin.plugin.scan.Rows;
import io.trinokylin.plugin.source.Source;
import io.trinokylin.plugin.source.SourceRows;
import java.util.List;
import java.util.stream.Stream;

/**
 * Sums a top-N's remainder by key while the query is planned. Only with those sums can the stored lists prove the
 * result, and a plan has no way to fall back later.
 */
final class TopRemainder {
    private static final long MOST_BYTES = 64 << 20;
    private static final long MOST_LIST_BYTES = 16 << 20;

    private TopRemainder() {}

    /** Returns the roll-up of a match, with the remainder's rows in it. */
    static Rollup addTo(
            Rollup rollup,
            CubePageSource.Factory services,
            Source source,
            StarQuery query,
            Aggregation aggregation,
            List<Remainder> remainder,
            SourceShare share)
            throws NoMatch {
        if (query.sources().size() > 1 || share.sourceBytes() > MOST_BYTES) {
            throw new NoMatch(
                    NoMatch.Stage.FRESHNESS,
                    "its top_n lists lack rows. They are completed only from %s of new files, in a query without joins",
                    DataSize.succinctBytes(MOST_BYTES));
        }
        Aggregation.Aggregate call = aggregation.aggregates().getFirst();
        List<Expr> arguments = List.of(
                MeasureMatcher.summand(call).orElseThrow(), aggregation.keys().getFirst());
        Accumulator list = services.accumulators().create(rollup.slots().getFirst());
        list.grow(1);
        for (Remainder scan : remainder) {
            Stream<Condition> own = scan.filter().getDomains().orElseThrow().entrySet().stream()
                    .map(filter -> new Condition(
                            Expr.Field.ofTable(
                                    0, filter.getKey(), filter.getValue().getType()),
                            filter.getValue()));
            List<Condition> conditions = Streams.concat(
                            own, query.where().stream(), call.filter().map(Condition::isTrue).stream())
                    .toList();
            List<String> columns = Stream.concat(conditions.stream().map(Condition::expression), arguments.stream())
                    .flatMap(Expr::fields)
                    .map(Expr.Field::name)
                    .distinct()
                    .toList();
            try (Evaluator evaluator = services.evaluators().create(source.session())) {
                boolean complete =
                        SourceRows.read(source, query.sources().getFirst().scan(), scan.files(), columns, page -> {
                            Rows rows = new Rows(
                                    page.getPositionCount(), field -> page.getBlock(columns.indexOf(field.name())));
                            evaluator.filter(rows, conditions);
                            if (rows.count() > 0) {
                                list.add(
                                        new int[rows.count()],
                                        arguments.stream()
                                                .map(argument -> evaluator.evaluate(rows, Exprs.unwiden(argument)))
                                                .toList());
                            }
                            return list.retainedBytes() < MOST_LIST_BYTES;
                        });
                if (!complete) {
                    throw new NoMatch(NoMatch.Stage.FRESHNESS, "the rows that its top_n lists lack have too many keys");
                }
            }
        }
        Block state = list.state(new int[1]).getFirst().block();
        return state.isNull(0) ? rollup : rollup.withSourceList(VARBINARY.getSlice(state, 0));
    }
}
