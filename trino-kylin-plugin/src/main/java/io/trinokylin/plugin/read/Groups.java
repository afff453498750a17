package io.trinokylin.plugin.read;

import static io.trino.spi.type.BigintType.BIGINT;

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
import io.trinokylin.plugin.measure.ScaledSums;
import io.trinokylin.plugin.measure.TopAccumulator;
import io.trinokylin.plugin.scan.Evaluator;
import io.trinokylin.plugin.scan.Rows;
import io.trinokylin.plugin.vector.Blocks;
import io.trinokylin.plugin.vector.DictionaryEncoder;
import io.trinokylin.plugin.vector.GroupTable;
import io.trinokylin.plugin.vector.Types;
import io.trinokylin.plugin.vector.Vector;
import io.trinokylin.store.measure.StateKind;
import io.trinokylin.store.model.State;
import io.trinokylin.store.model.StoredState;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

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
    private final Function<StoredState, Type> argumentTypes;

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
        this.argumentTypes = factory::argumentType;
        this.masked = split.parts().stream()
                .flatMap(part -> part.reading().feeds().stream())
                .anyMatch(feed -> feed.mask().isPresent());
        if (encoders.isEmpty()) {
            // An aggregation without keys has its one row even when nothing is read.
            table.add(new int[0][], 1);
            accumulators.forEach(accumulator -> accumulator.grow(1));
            rollup.sourceState().ifPresent(list -> accumulators.getFirst().merge(new int[1], List.of(list)));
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
            Rows fed = kept.map(rows::subset).orElse(rows);
            int[] owners = kept.map(some -> Blocks.gather(groups, some)).orElse(groups);
            if (owners.length > 0 && feed.value().isPresent()) {
                feedValue(feed, fed, owners, values);
            } else if (owners.length > 0) {
                feedState(feed, fed, owners, values);
            }
        }
    }

    private void feedState(Reading.Feed feed, Rows rows, int[] groups, List<Expr> values) {
        Accumulator accumulator = accumulators.get(feed.slot());
        List<Vector> state = source.state(rows, feed.stored());
        if (feed.scaling().isPresent()) {
            feedScaled(feed, state, Types.scale(argumentTypes.apply(feed.stored())), rows, groups, values);
        } else if (feed.stored().kind() == StateKind.QUANTILES) {
            ((DigestAccumulator) accumulator).mergeQuantiles(groups, state.getFirst());
        } else {
            accumulator.merge(groups, state);
        }
    }

    private void feedValue(Reading.Feed feed, Rows all, int[] allGroups, List<Expr> values) {
        long[] weights = source.state(all, feed.stored()).getFirst().bits();
        Rows rows = all;
        int[] groups = allGroups;
        if (feed.complement() || !feed.stored().id().equals(State.ROWS.id())) {
            long[] counts = feed.complement() ? complement(all, weights) : weights;
            int[] counted = IntStream.range(0, counts.length)
                    .filter(row -> counts[row] > 0)
                    .toArray();
            if (counted.length == 0) {
                return;
            }
            weights = Arrays.stream(counts).filter(count -> count > 0).toArray();
            rows = all.subset(counted);
            groups = Blocks.gather(allGroups, counted);
        }
        if (feed.scaling().isPresent()) {
            feedScaled(
                    feed, List.of(new Vector(BIGINT, Vector.toBlock(BIGINT, weights, null))), 0, rows, groups, values);
        } else {
            accumulators
                    .get(feed.slot())
                    .add(
                            groups,
                            List.of(evaluator.evaluate(
                                    rows, values.get(feed.value().orElseThrow()))),
                            weights);
        }
    }

    private long[] complement(Rows rows, long[] counts) {
        long[] rest = source.state(rows, State.ROWS.stored()).getFirst().bits().clone();
        Arrays.setAll(rest, row -> rest[row] - counts[row]);
        return rest;
    }

    /** A feed's value is one more factor, of the number of its rows. */
    private void feedScaled(
            Reading.Feed feed, List<Vector> sums, int scale, Rows rows, int[] groups, List<Expr> values) {
        Scaling<Integer> positions = feed.scaling().orElseThrow();
        Scaling<Vector> operands = feed.value()
                .map(positions::times)
                .orElse(positions)
                .map(position -> evaluator.evaluate(rows, values.get(position)));
        new ScaledSums(sums, scale, operands.factors(), operands.divisors())
                .addTo(
                        accumulators.get(feed.slot()),
                        argumentTypes.apply(rollup.slots().get(feed.slot())),
                        groups);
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
