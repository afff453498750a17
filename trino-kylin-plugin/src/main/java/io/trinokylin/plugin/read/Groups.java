package io.trinokylin.plugin.read;

import io.trino.spi.BlocksHashFactory;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeOperators;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.measure.Accumulator;
import io.trinokylin.plugin.measure.Accumulators;
import io.trinokylin.plugin.measure.DigestAccumulator;
import io.trinokylin.plugin.measure.Results;
import io.trinokylin.plugin.measure.TopAccumulator;
import io.trinokylin.plugin.scan.Evaluator;
import io.trinokylin.plugin.scan.Rows;
import io.trinokylin.plugin.vector.Blocks;
import io.trinokylin.plugin.vector.DictionaryEncoder;
import io.trinokylin.plugin.vector.GroupTable;
import io.trinokylin.plugin.vector.Vector;
import io.trinokylin.store.measure.StateKind;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The groups of one split while its rows are rolled up. */
final class Groups {
    private final Rollup rollup;
    private final Evaluator evaluator;
    private final List<DictionaryEncoder> encoders;
    private final GroupTable table;
    private final List<Accumulator> accumulators;
    private final RowGroups source;
    private final KeyRange range;
    private final TypeOperators operators;
    private final boolean masked;

    Groups(CubePageSource.Factory services, CubeSplit split, RowGroups source, KeyRange range) {
        BlocksHashFactory hashes = services.hashes();
        Accumulators factory = services.accumulators();
        this.operators = services.types().getTypeOperators();
        this.rollup = split.rollup();
        this.source = source;
        this.evaluator = source.evaluator();
        this.encoders = rollup.keyTypes().stream()
                .map(type -> DictionaryEncoder.grouping(type, hashes))
                .toList();
        this.table = new GroupTable(encoders);
        this.accumulators = rollup.slots().stream().map(factory::create).toList();

        this.range = range;
        this.masked = split.parts().stream()
                .flatMap(part -> part.reading().feeds().stream())
                .anyMatch(feed -> feed.mask().isPresent());
        if (encoders.isEmpty()) {
            // An aggregation without keys has its one row even when nothing is read.
            table.add(new int[0][], 1);
            accumulators.forEach(accumulator -> accumulator.grow(1));
        }
    }

    int size() {
        return table.size();
    }

    void add(RowGroups.Batch batch) {
        Rows rows = batch.rows();
        List<Expr> values = batch.reading().values();
        if (rows.count() > 0 && !range.equals(KeyRange.ALL)) {
            rows.keep(range.select(
                    operators,
                    values.subList(0, encoders.size()).stream()
                            .map(key -> evaluator.evaluate(rows, key))
                            .toList(),
                    rows.count()));
        }
        if (rows.count() == 0) {
            return;
        }
        int[][] codes = new int[encoders.size()][];
        Arrays.setAll(
                codes,
                key -> encoders.get(key)
                        .encode(evaluator.evaluate(rows, values.get(key)).block()));

        int[] groups = table.add(codes, rows.count());
        accumulators.forEach(accumulator -> accumulator.grow(table.size()));
        for (Reading.Feed feed : batch.reading().feeds()) {
            Optional<int[]> kept = feed.mask().map(mask -> evaluator.where(rows, values.get(mask)));
            feed(
                    accumulators.get(feed.slot()),
                    feed,
                    kept.map(rows::subset).orElse(rows),
                    kept.map(some -> Blocks.gather(groups, some)).orElse(groups),
                    values);
        }
    }

    private void feed(Accumulator accumulator, Reading.Feed feed, Rows rows, int[] groups, List<Expr> values) {
        if (groups.length == 0) {
            return;
        }
        List<Vector> state = source.state(rows, feed.stored());
        if (feed.value().isPresent()) {
            accumulator.add(
                    groups,
                    List.of(evaluator.evaluate(rows, values.get(feed.value().get()))),
                    state.getFirst().bits());
        } else if (feed.stored().kind() == StateKind.QUANTILES) {
            ((DigestAccumulator) accumulator).mergeQuantiles(groups, state.getFirst());
        } else {
            accumulator.merge(groups, state);
        }
    }

    Block column(OutputColumn column, int[] groups) {
        if (column.index() < encoders.size()) {
            return encoders.get(column.index()).decode(table.codes(column.index(), groups));
        }
        Rollup.Result result = rollup.results().get(column.index() - encoders.size());
        return Results.of(
                result.function(),
                result.type(),
                result.fractions(),
                result.slots().stream().map(accumulators::get).toList(),
                groups);
    }

    /**
     * Returns the keys and sums of a roll-up of top-N lists, or nothing if they are neither proved nor allowed to be
     * approximate.
     */
    Optional<Page> top(boolean approximate, Type keyType) {
        return ((TopAccumulator) accumulators.getFirst())
                .first(
                        0,
                        rollup.shape().limit(),
                        approximate,
                        !masked,
                        keyType,
                        rollup.results().getFirst().type());
    }

    long retainedBytes() {
        return table.retainedBytes()
                + encoders.stream().mapToLong(DictionaryEncoder::retainedBytes).sum()
                + accumulators.stream().mapToLong(Accumulator::retainedBytes).sum();
    }
}
