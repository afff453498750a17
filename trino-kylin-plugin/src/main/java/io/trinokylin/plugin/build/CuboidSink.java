package io.trinokylin.plugin.build;

import static com.google.common.base.Preconditions.checkState;
import static io.airlift.json.JsonCodec.jsonCodec;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static java.util.Objects.requireNonNull;

import com.google.inject.Inject;
import io.airlift.json.JsonCodec;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.trino.spi.BlocksHashFactory;
import io.trino.spi.Page;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.connector.ConnectorPageSink;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeId;
import io.trino.spi.type.TypeManager;
import io.trinokylin.plugin.KylinConfig;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.measure.Accumulators;
import io.trinokylin.plugin.query.ExprColumn;
import io.trinokylin.plugin.rollup.Vector;
import io.trinokylin.plugin.scan.Evaluator;
import io.trinokylin.plugin.scan.Rows;
import io.trinokylin.plugin.storage.CuboidReader;
import io.trinokylin.plugin.storage.Storage;
import io.trinokylin.plugin.storage.ValueBounds;
import io.trinokylin.store.model.StoredColumn;
import io.trinokylin.store.segment.Bounds;
import io.trinokylin.store.segment.DataFile;
import io.trinokylin.store.segment.StoredTable;
import io.trinokylin.store.task.Output;
import io.trinokylin.store.task.Task;
import io.trinokylin.store.task.Written;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * Aggregates an insert's rows into all its targets at once, and writes each as a sorted file. When it runs short of
 * memory it writes what it has and starts anew, which leaves several files for the builder to merge.
 */
public final class CuboidSink implements ConnectorPageSink {
    private static final JsonCodec<Written> CODEC = jsonCodec(Written.class);

    /** Creates sinks, and holds the threads on which they work on several cuboids at a time. */
    public record Factory(
            Storage.Factory storages,
            CuboidReader reader,
            Accumulators accumulators,
            BlocksHashFactory hashes,
            TypeManager types,
            KylinConfig config,
            BuildThreads threads) {
        @Inject
        public Factory {}

        public ConnectorPageSink create(ConnectorSession session, OutputHandle handle) {
            return new CuboidSink(this, storages.open(session), handle);
        }

        /** Returns the result of an insert of no rows. */
        Written nothing(OutputHandle handle) {
            Map<String, Bounds> bounds = new HashMap<>();
            handle.output().targets().stream()
                    .flatMap(target -> target.dimensions().stream())
                    .distinct()
                    .forEach(dimension -> ValueBounds.of(
                                    type(dimension),
                                    type(dimension).createBlockBuilder(null, 0).build())
                            .ifPresent(empty -> bounds.put(dimension.id(), empty)));
            return new Written(
                    handle.output().targets().stream()
                            .map(target -> new StoredTable(target.dimensionIds(), target.stateIds(), List.of()))
                            .toList(),
                    bounds,
                    Map.of());
        }

        Type type(StoredColumn column) {
            return types.getType(TypeId.of(column.type()));
        }

        <T> void inParallel(List<T> items, Function<T, ?> work) {
            threads.forEach(items, work);
        }
    }

    private final Factory services;
    private final Storage storage;
    private final OutputHandle handle;
    private final Optional<FileContents> contents;
    private final Map<StoredColumn, Vector> snapshotColumns = new HashMap<>();
    private final List<Written> written = new ArrayList<>();
    private CuboidTree tree;
    private volatile long memory;
    private volatile boolean aborted;

    private CuboidSink(Factory services, Storage storage, OutputHandle handle) {
        this.services = services;
        this.storage = storage;
        this.handle = handle;
        this.contents =
                handle.columns().stream().anyMatch(column -> column.name().equals(Task.PATH))
                        ? Optional.of(new FileContents(
                                handle.output().checksummed(), services.types().getTypeOperators(), services.hashes()))
                        : Optional.empty();
        this.tree = new CuboidTree(services, handle.output());
    }

    static Written decode(Slice fragment) {
        return CODEC.fromJson(fragment.getBytes());
    }

    @Override
    public CompletableFuture<?> appendPage(Page page) {
        Map<String, Vector> vectors = new HashMap<>();
        for (int channel = 0; channel < page.getChannelCount(); channel++) {
            ExprColumn column = handle.columns().get(channel);
            vectors.put(column.name(), new Vector(column.type(), page.getBlock(channel)));
        }
        handle.output().snapshots().forEach(snapshot -> fetch(snapshot, vectors));
        Function<String, Vector> columns = name -> requireNonNull(vectors.get(name), name);
        contents.ifPresent(files -> files.add(page.getPositionCount(), columns));
        tree.add(page.getPositionCount(), columns);
        memory = tree.retainedBytes();
        if (memory > services.config().getBuildMemory().toBytes()) {
            written.add(tree.write(storage));
            tree = new CuboidTree(services, handle.output());
        }
        return NOT_BLOCKED;
    }

    /** Adds a lookup's dimensions as dictionaries over its snapshot, so that no text is copied or hashed for a row. */
    private void fetch(Output.Snapshot snapshot, Map<String, Vector> vectors) {
        Vector row = requireNonNull(vectors.get(snapshot.rowColumn()));
        long[] bits = row.bits();
        boolean[] unmatched = row.nulls();
        int missing = Math.toIntExact(
                snapshot.table().files().stream().mapToLong(DataFile::rows).sum());
        int[] positions = new int[bits.length];
        for (int index = 0; index < positions.length; index++) {
            positions[index] = unmatched != null && unmatched[index] ? missing : (int) bits[index];
        }
        vectors.put(
                snapshot.matched(),
                new Vector(
                        BOOLEAN,
                        unmatched == null
                                ? RunLengthEncodedBlock.create(BOOLEAN, true, positions.length)
                                : Evaluator.matched(positions, missing)));
        for (StoredColumn dimension : snapshot.table().dimensions()) {
            Vector all = snapshotColumns.computeIfAbsent(dimension, _ -> {
                Type type = services.type(dimension);
                return new Vector(
                        type,
                        services.reader()
                                .wholeColumn(
                                        storage, snapshot.table().files(), new Expr.Field("", dimension.id(), type)));
            });
            vectors.put(dimension.id(), new Vector(all.type(), Rows.gather(all.block(), positions)));
        }
    }

    @Override
    public long getMemoryUsage() {
        return memory;
    }

    @Override
    public CompletableFuture<Collection<Slice>> finish() {
        return services.threads().supply(() -> {
            checkState(!aborted, "The insert was aborted");
            Written all = written.stream().reduce(tree.write(storage), Written::plus);
            memory = 0;
            return List.of(Slices.wrappedBuffer(CODEC.toJsonBytes(new Written(
                    all.tables(),
                    all.bounds(),
                    contents.map(FileContents::byPath).orElse(Map.of())))));
        });
    }

    /** Files already written stay in the attempt's directory, which gc deletes. */
    @Override
    public void abort() {
        aborted = true;
    }
}
