package io.trinokylin.plugin.read;

import io.trino.spi.BlocksHashFactory;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeOperators;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.measure.Accumulator;
import io.trinokylin.plugin.measure.Accumulators;
import io.trinokylin.plugin.measure.Results;
import io.trinokylin.plugin.measure.TopAccumulator;
import io.trinokylin.plugin.rollup.Coder;
import io.trinokylin.plugin.rollup.GroupTable;
import io.trinokylin.plugin.rollup.Vector;
import io.trinokylin.plugin.scan.Evaluator;
import io.trinokylin.plugin.scan.Rows;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The groups of one split while its rows are rolled up. */
final class Groups {
    private final Rollup rollup;
    private final Evaluator evaluator;
    private final List<Coder> coders;
    private final GroupTable table;
    private final List<Accumulator> accumulators;
    private final RowGroups source;
    private final Optional<KeyShare> share;

    Groups(CubePageSource.Factory services, CubeSplit split, RowGroups source) {
        BlocksHashFactory hashes = services.hashes();
        Accumulators factory = services.accumulators();
        TypeOperators operators = services.types().getTypeOperators();
        this.rollup = split.rollup();
        this.source = source;
        this.evaluator = source.evaluator();
        this.coders = rollup.keyTypes().stream()
                .map(type -> Coder.grouping(type, hashes))
                .toList();
        this.table = new GroupTable(coders);
        this.accumulators = rollup.slots().stream()
                .map(slot -> factory.create(slot.state()))
                .toList();

        this.share = split.shares() > 1 && !split.byRowGroup()
                ? Optional.of(new KeyShare(operators, coders, split.share(), split.shares()))
                : Optional.empty();
        if (coders.isEmpty()) {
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
        List<Expr> values = batch.values();
        if (rows.count() == 0) {
            return;
        }
        int[][] codes = new int[coders.size()][];
        Arrays.setAll(
                codes,
                key -> coders.get(key)
                        .encode(evaluator.evaluate(rows, values.get(key)).block()));
        if (share.isPresent()) {
            int[] mine = share.get().select(codes, rows.count());
            Arrays.setAll(codes, key -> Rows.gather(codes[key], mine));
            rows.keep(mine);
        }
        int[] groups = table.add(codes, rows.count());
        for (int slot = 0; slot < accumulators.size(); slot++) {
            Accumulator accumulator = accumulators.get(slot);
            accumulator.grow(table.size());
            for (Rollup.Feed feed : rollup.slots().get(slot).feeds()) {
                Optional<int[]> masked = feed.mask().map(mask -> evaluator.where(rows, values.get(mask)));
                feed(
                        accumulator,
                        feed,
                        masked.map(rows::subset).orElse(rows),
                        masked.map(kept -> Rows.gather(groups, kept)).orElse(groups),
                        values);
            }
        }
    }

    private void feed(Accumulator accumulator, Rollup.Feed feed, Rows rows, int[] groups, List<Expr> values) {
        if (groups.length == 0) {
            return;
        }
        List<Vector> state = source.state(rows, feed.stored());
        if (feed.value().isPresent()) {
            accumulator.add(
                    groups,
                    List.of(evaluator.evaluate(rows, values.get(feed.value().get()))),
                    state.getFirst().bits());
        } else {
            accumulator.merge(groups, state);
        }
    }

    Block column(OutputColumn column, int[] groups) {
        if (column.index() < coders.size()) {
            return coders.get(column.index()).decode(table.codes(column.index(), groups));
        }
        Rollup.Result result = rollup.results().get(column.index() - coders.size());
        return Results.of(
                result.function(),
                result.type(),
                result.fractions(),
                result.slots().stream().map(accumulators::get).toList(),
                groups);
    }

    /** Returns the keys and sums of a roll-up of top-N lists, or nothing if they are neither proved nor allowed to be approximate. */
    Optional<Page> top(boolean approximate, Type keyType) {
        return ((TopAccumulator) accumulators.getFirst())
                .first(
                        0,
                        rollup.wanted().limit(),
                        approximate,
                        keyType,
                        rollup.results().getFirst().type());
    }

    long retainedBytes() {
        return table.retainedBytes()
                + evaluator.retainedBytes()
                + coders.stream().mapToLong(Coder::retainedBytes).sum()
                + accumulators.stream().mapToLong(Accumulator::retainedBytes).sum();
    }
}
