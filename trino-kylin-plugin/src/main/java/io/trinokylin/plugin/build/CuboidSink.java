package io.trinokylin.plugin.build;

import static com.google.common.base.Preconditions.checkState;
import static io.airlift.json.JsonCodec.jsonCodec;

import com.google.inject.Inject;
import io.airlift.json.JsonCodec;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.trino.spi.BlocksHashFactory;
import io.trino.spi.Page;
import io.trino.spi.connector.ConnectorPageSink;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeId;
import io.trino.spi.type.TypeManager;
import io.trinokylin.plugin.base.KylinConfig;
import io.trinokylin.plugin.base.MemoryLimits;
import io.trinokylin.plugin.measure.Accumulators;
import io.trinokylin.plugin.storage.CuboidReader;
import io.trinokylin.plugin.storage.Storage;
import io.trinokylin.store.model.StoredColumn;
import io.trinokylin.store.segment.StoredTable;
import io.trinokylin.store.task.Written;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * Aggregates an insert's rows into all its targets at once, and writes each as a sorted file. When it runs short of
 * memory it writes what it has and starts anew, which leaves several files for the builder to merge.
 */
public final class CuboidSink implements ConnectorPageSink {
    private static final JsonCodec<Written> CODEC = jsonCodec(Written.class);

    /** The writers that are at work in this process. */
    private static final Set<CuboidSink> ACTIVE = ConcurrentHashMap.newKeySet();

    /** Creates sinks, and holds the threads on which they work on several cuboids at a time. */
    public record Factory(
            Storage.Factory storages,
            CuboidReader reader,
            Accumulators accumulators,
            BlocksHashFactory hashes,
            TypeManager types,
            KylinConfig config,
            MemoryLimits limits,
            BuildThreads threads) {
        @Inject
        public Factory {}

        public ConnectorPageSink create(ConnectorSession session, OutputHandle handle) {
            return new CuboidSink(this, storages.open(session), handle);
        }

        /** Returns the result of an insert of no rows. */
        Written nothing(OutputHandle handle) {

            return new Written(
                    handle.output().targets().stream()
                            .map(target -> new StoredTable(target.dimensionIds(), target.stateIds(), List.of()))
                            .toList(),
                    new ColumnBounds(handle.output(), this::type).get(),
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
    private final List<LookupRows> lookups;
    private final List<Written> written = new ArrayList<>();
    private CuboidTree tree;
    private boolean full;
    private volatile long memory;
    private volatile boolean aborted;

    private CuboidSink(Factory services, Storage storage, OutputHandle handle) {
        this.services = services;
        this.storage = storage;
        this.handle = handle;
        this.contents = handle.output().tally().map(tally -> new FileContents(tally, services.hashes()));
        this.lookups = handle.output().snapshots().stream()
                .map(snapshot -> new LookupRows(services, storage, snapshot))
                .toList();
        this.tree = new CuboidTree(services, handle.output(), lookups);
        ACTIVE.add(this);
    }

    static Written decode(Slice fragment) {
        return CODEC.fromJson(fragment.getBytes());
    }

    @Override
    public CompletableFuture<?> appendPage(Page page) {
        if (full) {
            written.add(write());
            tree = new CuboidTree(services, handle.output(), lookups);
        }
        JoinedRows rows = new JoinedRows(page, handle.columns(), lookups);
        contents.ifPresent(files -> files.add(rows.count(), rows::column));
        tree.add(rows);
        // Trino reads the figure between two calls, so the spill waits for the next one.
        full = tree.retainedBytes() > budget();
        account(full);
        return NOT_BLOCKED;
    }

    private long budget() {
        return Math.min(
                        services.config().getBuildMemory().toBytes(),
                        services.limits().writerBudget(handle.nodes(), Math.max(1, ACTIVE.size())))
                / handle.output().memoryDivisor();
    }

    /** Writing takes up to as much again, for the cuboids that are derived and the order of their rows. */
    private void account(boolean writing) {
        memory = tree.retainedBytes() * (writing ? 2 : 1)
                + lookups.stream().mapToLong(LookupRows::retainedBytes).sum();
    }

    private Written write() {
        return tree.write(storage, () -> checkState(!aborted, "The insert was aborted"));
    }

    private void release() {
        ACTIVE.remove(this);
        lookups.forEach(LookupRows::close);
        memory = 0;
    }

    @Override
    public long getMemoryUsage() {
        return memory;
    }

    @Override
    public CompletableFuture<Collection<Slice>> finish() {
        account(true);
        return services.threads().supply(() -> {
            Written all;
            try {
                all = written.stream().reduce(write(), Written::plus);
            } finally {
                release();
            }
            return List.of(Slices.wrappedBuffer(CODEC.toJsonBytes(new Written(
                    all.tables(),
                    all.bounds(),
                    contents.map(FileContents::byKey).orElse(Map.of())))));
        });
    }

    /** Files already written stay in the attempt's directory, which gc deletes. */
    @Override
    public void abort() {
        aborted = true;
        release();
    }
}
