package io.trinokylin.plugin.read;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.FluentIterable;
import com.google.common.collect.Maps;
import io.trino.spi.block.Block;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.predicate.Domain;
import io.trinokylin.plugin.expr.Condition;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.scan.Evaluator;
import io.trinokylin.plugin.scan.Rows;
import io.trinokylin.plugin.storage.CuboidReader;
import io.trinokylin.plugin.storage.Footer;
import io.trinokylin.plugin.storage.Storage;
import io.trinokylin.plugin.vector.Vector;
import io.trinokylin.store.model.StoredState;
import io.trinokylin.store.segment.DataFile;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Reads a split's row groups one by one. It skips those that cannot match, and filters the rest. */
final class RowGroups implements AutoCloseable {
    private record RowGroup(Reading reading, DataFile file, int index, int rows) {}

    /** The rows of a row group that meet the conditions, and what is wanted of them. */
    record Batch(Rows rows, Reading reading) {}

    private final CuboidReader reader;
    private final Storage storage;
    private final CubeSplit split;
    private final Evaluator evaluator;
    private final Map<StoredState, List<Expr.Field>> stateColumns;
    private final Set<Expr.Field> notDimensions;
    private final Iterable<RowGroup> all;
    private Iterator<RowGroup> remaining;
    private long batchBytes;
    private long rowsRead;
    private long bytesRead;

    RowGroups(CubePageSource.Factory services, ConnectorSession session, CubeSplit split) {
        this.reader = services.reader();
        this.storage = services.storages().open(session);
        this.split = split;
        this.evaluator = services.evaluators().create(session);
        this.stateColumns = Maps.toMap(
                split.parts().stream()
                        .flatMap(part -> part.reading().feeds().stream())
                        .flatMap(Reading.Feed::states)
                        .iterator(),
                services.accumulators()::columns);
        this.notDimensions =
                stateColumns.values().stream().flatMap(List::stream).collect(toImmutableSet());
        this.all = FluentIterable.from(split.parts())
                .transformAndConcat(part ->
                        FluentIterable.from(part.files()).transformAndConcat(file -> prune(part.reading(), file)));
        this.remaining = all.iterator();
    }

    void rewind() {
        remaining = all.iterator();
    }

    private List<RowGroup> prune(Reading reading, DataFile file) {
        Footer footer = reader.footer(storage, file);
        int first = Math.floorMod(file.name().hashCode(), split.shares());
        IntStream candidates = IntStream.range(0, footer.rowGroupCount())
                .filter(index -> !split.byRowGroup() || (first + index) % split.shares() == split.share());
        for (Condition condition : reading.conditions()) {
            if (condition.expression() instanceof Expr.Field field && field.inFiles()) {
                List<Domain> domains = footer.domains(field);
                candidates = candidates.filter(index -> condition.domain().overlaps(domains.get(index)));
            }
        }
        return candidates
                .mapToObj(index -> new RowGroup(reading, file, index, footer.rows(index)))
                .toList();
    }

    boolean hasNext() {
        return remaining.hasNext();
    }

    Batch next() {
        RowGroup rowGroup = remaining.next();
        batchBytes = 0;
        Set<Expr.Field> held = new HashSet<>();
        Rows rows = new Rows(rowGroup.rows(), column -> {
            Block block =
                    reader.column(storage, rowGroup.file(), rowGroup.index(), column, !notDimensions.contains(column));
            if (held.add(column)) {
                bytesRead += block.getSizeInBytes();
                batchBytes += block.getRetainedSizeInBytes();
            }
            return block;
        });
        rowsRead += rowGroup.rows();
        evaluator.join(rowGroup.reading().lookups());
        evaluator.useBuckets(rowGroup.reading().buckets());
        evaluator.filter(rows, rowGroup.reading().conditions());
        return new Batch(rows, rowGroup.reading());
    }

    Evaluator evaluator() {
        return evaluator;
    }

    List<Vector> state(Rows rows, StoredState state) {
        return requireNonNull(stateColumns.get(state)).stream()
                .map(column -> evaluator.evaluate(rows, column))
                .toList();
    }

    /** Counts the last batch's columns, which the cache may have dropped meanwhile. */
    long retainedBytes() {
        return batchBytes + evaluator.retainedBytes();
    }

    @Override
    public void close() {
        evaluator.close();
    }

    long rowsRead() {
        return rowsRead;
    }

    long bytesRead() {
        return bytesRead;
    }
}
