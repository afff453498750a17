package io.trinokylin.plugin.build;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import io.trino.spi.block.Block;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.measure.Accumulator;
import io.trinokylin.plugin.measure.Accumulators;
import io.trinokylin.plugin.rollup.Coder;
import io.trinokylin.plugin.rollup.GroupTable;
import io.trinokylin.plugin.rollup.Vector;
import io.trinokylin.plugin.storage.CuboidWriter;
import io.trinokylin.plugin.storage.Storage;
import io.trinokylin.store.measure.StoredState;
import io.trinokylin.store.segment.StoredTable;
import io.trinokylin.store.task.Output;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/** One target of an insert, while it is aggregated in memory. */
final class MemoryCuboid {
    private static final int BATCH_ROWS = 8192;
    private static final long BATCH_BYTES = 8 << 20;

    private final Output.Target target;
    private final List<String> dimensions;
    private final List<Coder> coders;
    private final GroupTable table;
    private final Accumulators factory;
    private final List<Accumulator> accumulators;

    /** Creates an empty cuboid. All the cuboids of one writer share their coders. */
    MemoryCuboid(Output.Target target, Map<String, Coder> coders, Accumulators factory) {
        this.target = target;
        this.dimensions = target.dimensionIds();
        this.coders =
                dimensions.stream().map(id -> requireNonNull(coders.get(id))).toList();
        this.table = new GroupTable(this.coders);
        this.factory = factory;
        this.accumulators = target.states().stream().map(factory::create).toList();
    }

    Output.Target target() {
        return target;
    }

    int size() {
        return table.size();
    }

    /** Adds a batch of an insert, which has either the states' arguments or the states themselves. */
    void add(int count, Function<String, int[]> codes, Function<String, Vector> columns, boolean states) {
        int[] groups = groups(count, codes);
        for (int index = 0; index < accumulators.size(); index++) {
            StoredState state = target.states().get(index);
            if (states) {
                accumulators
                        .get(index)
                        .merge(
                                groups,
                                factory.columns(state).stream()
                                        .map(column -> columns.apply(column.name()))
                                        .toList());
            } else {
                accumulators
                        .get(index)
                        .add(
                                groups,
                                state.arguments().stream()
                                        .map(argument -> columns.apply(argument.id()))
                                        .toList());
            }
        }
    }

    /** Rolls up a cuboid that has all of this one's dimensions and states. */
    void addAll(MemoryCuboid parent) {
        int batchRows = parent.batchRows();
        for (int start = 0; start < parent.size(); start += batchRows) {
            int[] rows = IntStream.range(start, Math.min(parent.size(), start + batchRows))
                    .toArray();
            int[] groups = groups(rows.length, id -> parent.table.codes(parent.dimensions.indexOf(id), rows));
            for (int index = 0; index < accumulators.size(); index++) {
                accumulators
                        .get(index)
                        .merge(groups, parent.state(target.states().get(index), rows));
            }
        }
    }

    /** Several children may read one parent at a time, and sketches tidy themselves up when they are read. */
    private synchronized List<Vector> state(StoredState state, int[] groups) {
        return accumulators.get(target.states().indexOf(state)).state(groups);
    }

    private int[] groups(int count, Function<String, int[]> codes) {
        int[] groups = table.add(dimensions.stream().map(codes).toArray(int[][]::new), count);
        accumulators.forEach(accumulator -> accumulator.grow(table.size()));
        return groups;
    }

    /** Writes the cuboid in sorted order, given each dimension's rank by code. An empty one needs no file. */
    StoredTable write(Storage storage, Output output, Map<String, int[]> ranks) {
        if (size() == 0) {
            return new StoredTable(dimensions, target.stateIds(), List.of());
        }
        List<Expr.Field> columns = new ArrayList<>();
        IntStream.range(0, coders.size())
                .forEach(index -> columns.add(new Expr.Field(
                        "", dimensions.get(index), coders.get(index).type())));
        target.states().forEach(state -> columns.addAll(factory.columns(state)));
        int[] order = table.sort(
                dimensions.stream().map(id -> requireNonNull(ranks.get(id))).toList());
        int rows = batchRows();
        Iterator<List<Block>> batches = Iterators.transform(
                IntStream.range(0, Math.ceilDiv(order.length, rows)).iterator(),
                batch -> blocks(
                        Arrays.copyOfRange(order, batch * rows, Math.min(order.length, (batch + 1) * rows)),
                        output.staged()));
        return new StoredTable(
                dimensions,
                target.stateIds(),
                List.of(CuboidWriter.write(storage, output.directory(), columns, batches)));
    }

    /** Bitmaps and sketches can be large, and a batch of them must stay a modest block. */
    private int batchRows() {
        return Math.clamp(BATCH_BYTES * size() / Math.max(1, retainedBytes()), 1, BATCH_ROWS);
    }

    private List<Block> blocks(int[] groups, boolean staged) {
        List<Block> blocks = new ArrayList<>();
        IntStream.range(0, coders.size())
                .forEach(index -> blocks.add(coders.get(index).decode(table.codes(index, groups))));
        accumulators.forEach(accumulator -> (staged ? accumulator.state(groups) : accumulator.stored(groups))
                .forEach(column -> blocks.add(column.block())));
        return blocks;
    }

    long retainedBytes() {
        return table.retainedBytes()
                + accumulators.stream().mapToLong(Accumulator::retainedBytes).sum();
    }
}
