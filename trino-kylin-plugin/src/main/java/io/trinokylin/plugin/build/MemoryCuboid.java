package io.trinokylin.plugin.build;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import com.google.common.primitives.ImmutableIntArray;
import io.trino.spi.block.Block;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.measure.Accumulator;
import io.trinokylin.plugin.measure.Accumulators;
import io.trinokylin.plugin.storage.CuboidWriter;
import io.trinokylin.plugin.storage.Storage;
import io.trinokylin.plugin.vector.Blocks;
import io.trinokylin.plugin.vector.DictionaryEncoder;
import io.trinokylin.plugin.vector.GroupTable;
import io.trinokylin.plugin.vector.Vector;
import io.trinokylin.store.model.StoredState;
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

    /** A column of the key, which numbers the cuboid's dimensions of one family. */
    private record Key(int family, List<String> dimensions, KeyEncoding encoding) {}

    private final Output.Target target;
    private final List<String> dimensions;
    private final Map<String, DictionaryEncoder> encoders;
    private final List<Key> keys = new ArrayList<>();
    private final GroupTable table;
    private final Accumulators factory;
    private final List<Accumulator> accumulators;

    /** Creates an empty cuboid. All the cuboids of one writer share their families of dimensions, and their coders. */
    MemoryCuboid(
            Output.Target target,
            List<List<String>> families,
            Map<String, DictionaryEncoder> encoders,
            Accumulators factory) {
        this.target = target;
        this.dimensions = target.dimensionIds();
        this.encoders = encoders;
        for (int family = 0; family < families.size(); family++) {
            List<String> own =
                    families.get(family).stream().filter(dimensions::contains).toList();
            if (!own.isEmpty()) {
                keys.add(new Key(
                        family,
                        own,
                        families.get(family).size() == 1
                                ? new KeyEncoding.Single(encoder(own.getFirst()))
                                : new CompositeEncoding(own, encoders)));
            }
        }
        this.table = new GroupTable(keys.stream().map(Key::encoding).toList());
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
    void add(JoinedRows rows, List<KeyEncoding.Batch> families, boolean states) {
        int[] groups = groups(rows.count(), key -> families.get(key.family()));
        for (int index = 0; index < accumulators.size(); index++) {
            StoredState state = target.states().get(index);
            if (states) {
                accumulators
                        .get(index)
                        .merge(
                                groups,
                                factory.columns(state).stream()
                                        .map(column -> rows.column(column.name()))
                                        .toList());
            } else {
                accumulators
                        .get(index)
                        .add(
                                groups,
                                state.arguments().stream()
                                        .map(argument -> rows.column(argument.id()))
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
            int[] groups =
                    groups(rows.length, key -> parent.numbers(key.dimensions().getFirst(), rows));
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

    private DictionaryEncoder encoder(String dimension) {
        return requireNonNull(encoders.get(dimension));
    }

    private int keyColumn(String dimension) {
        return Iterables.indexOf(keys, key -> key.dimensions().contains(dimension));
    }

    /** Returns some groups' numbers in the key column that has a dimension. */
    private KeyEncoding.Batch numbers(String dimension, int[] groups) {
        int column = keyColumn(dimension);
        return new KeyEncoding.Batch(keys.get(column).encoding(), table.codes(column, groups));
    }

    private int[] groups(int count, Function<Key, KeyEncoding.Batch> batches) {
        int[] groups = table.add(
                keys.stream()
                        .map(key -> key.encoding() instanceof CompositeEncoding own
                                ? own.encode(batches.apply(key)).numbers()
                                : batches.apply(key).codes(key.dimensions().getFirst()))
                        .toArray(int[][]::new),
                count);
        accumulators.forEach(accumulator -> accumulator.grow(table.size()));
        return groups;
    }

    /** Writes the cuboid in sorted order, given each dimension's rank by code. An empty one needs no file. */
    StoredTable write(Storage storage, Output output, Map<String, int[]> ranks, Runnable check) {
        if (size() == 0) {
            return new StoredTable(dimensions, target.stateIds(), List.of());
        }
        List<Expr.Field> columns = new ArrayList<>();
        dimensions.forEach(id -> columns.add(Expr.Field.stored(id, encoder(id).type())));
        target.states().forEach(state -> columns.addAll(factory.columns(state)));
        int[] order = table.sort(dimensions.stream()
                .map(id -> order(id, requireNonNull(ranks.get(id))))
                .toList());
        int rows = batchRows();
        Iterator<List<Block>> batches = Iterators.transform(
                IntStream.range(0, Math.ceilDiv(order.length, rows)).iterator(), batch -> {
                    check.run();
                    return blocks(
                            Arrays.copyOfRange(order, batch * rows, Math.min(order.length, (batch + 1) * rows)),
                            output.staged());
                });
        return new StoredTable(
                dimensions,
                target.stateIds(),
                List.of(CuboidWriter.write(storage, output.directory(), columns, batches)));
    }

    private GroupTable.Order order(String dimension, int[] ranks) {
        KeyEncoding encoding = keys.get(keyColumn(dimension)).encoding();
        return new GroupTable.Order(
                keyColumn(dimension),
                ImmutableIntArray.copyOf(Blocks.gather(
                        ranks,
                        encoding.codes(
                                dimension, IntStream.range(0, encoding.size()).toArray()))),
                ranks.length);
    }

    /** Bitmaps, sketches and text can be large, and a batch of them must stay a modest block. */
    private int batchRows() {
        long perRow = retainedBytes() / Math.max(1, size())
                + dimensions.stream()
                        .map(this::encoder)
                        .mapToLong(encoder -> encoder.retainedBytes() / Math.max(100, encoder.size()))
                        .sum();
        return Math.clamp(BATCH_BYTES / Math.max(1, perRow), 1, BATCH_ROWS);
    }

    private List<Block> blocks(int[] groups, boolean staged) {
        List<Block> blocks = new ArrayList<>();
        dimensions.forEach(
                id -> blocks.add(encoder(id).decode(numbers(id, groups).codes(id))));
        accumulators.forEach(accumulator -> (staged ? accumulator.state(groups) : accumulator.stored(groups))
                .forEach(column -> blocks.add(column.block())));
        return blocks;
    }

    synchronized long retainedBytes() {
        return table.retainedBytes()
                + keys.stream()
                        .mapToLong(key -> key.encoding() instanceof CompositeEncoding own ? own.retainedBytes() : 0)
                        .sum()
                + accumulators.stream().mapToLong(Accumulator::retainedBytes).sum();
    }
}
