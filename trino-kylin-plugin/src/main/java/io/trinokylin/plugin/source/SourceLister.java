package io.trinokylin.plugin.source;

import static io.airlift.concurrent.MoreFutures.getFutureValue;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.DynamicFilterSnapshot;
import io.trino.spi.predicate.TupleDomain;
import io.trinokylin.plugin.base.KylinErrorCode;
import io.trinokylin.store.task.Task;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Lists tables through the source's own split manager, so with whatever caches the catalog is configured with. */
public final class SourceLister {
    private static final int BATCH_SIZE = 10_000;
    private static final int REMEMBERED_FILES = 500_000;

    /** Some partitions of the table that a scan reads. */
    public record Request(ConnectorTableHandle scan, SourceTable table, TupleDomain<String> partitions) {
        /** Returns a value that is equal for requests for the same files. */
        public Object key() {
            return List.of(table.identity(), partitions);
        }
    }

    private final SharedListings<Object> shared = new SharedListings<>();
    private final Cache<Object, FileListing> remembered = CacheBuilder.newBuilder()
            .maximumWeight(REMEMBERED_FILES)
            .weigher((Object _, FileListing listing) -> 10 + listing.files().size())
            .concurrencyLevel(1)
            .build();

    /** Returns the last listing that was remembered for the request, if it is young enough. */
    public Optional<FileListing> recall(Request request, Duration maxAge) {
        return Optional.ofNullable(remembered.getIfPresent(request.key()))
                .filter(listing -> System.nanoTime() - listing.listedAt() < maxAge.toNanos());
    }

    public void remember(Request request, FileListing listing) {
        remembered.put(request.key(), listing);
    }

    /**
     * Lists all the requests at the same time, and returns the listings by their keys. Partitioned tables take many
     * calls, so their listings are shared with other queries.
     */
    public Map<Object, FileListing> list(Source source, Collection<Request> requests) {
        Map<Object, FileListing> listings = new HashMap<>();
        Map<Object, Running> running = new HashMap<>();
        try {
            for (Request request : requests) {
                if (request.table().partitioning().keys().isEmpty()) {
                    running.computeIfAbsent(
                            request.key(),
                            _ -> new Running(
                                    source, request.table(), request.table().scan(request.partitions())));
                }
            }
            for (Request request : requests) {
                if (!request.table().partitioning().keys().isEmpty()) {
                    listings.computeIfAbsent(request.key(), _ -> listShared(source, request));
                }
            }
            running.forEach((key, listing) -> listings.put(key, listing.finish()));
            return listings;
        } finally {
            running.values().forEach(Running::close);
        }
    }

    private FileListing listShared(Source source, Request request) {
        ConnectorSession session = source.session();
        // The metastore and the storage may answer each user differently.
        return shared.get(
                List.of(request.key(), session.getUser()),
                session.getStart(),
                () -> list(source, request.table(), request.table().scan(request.partitions())),
                () -> source.format().inNewTransaction(session, transaction -> {
                    Source anew = new Source(source.format(), transaction, session);
                    SourceTable table = anew.table(request.scan());
                    return list(anew, table, table.scan(request.partitions()));
                }));
    }

    /** Lists the named partitions of a table or, given none, all of it. */
    public static FileListing listPartitions(Source source, SourceTable table, Optional<Set<String>> partitions) {
        ConnectorTableHandle whole = table.scan(TupleDomain.all());
        return list(
                source,
                table,
                partitions.map(names -> table.onlyPartitions(whole, names)).orElse(whole));
    }

    /**
     * Returns whether the transaction sees all of some files. It caches the listing, so its later scans see them too.
     */
    public static boolean hasAll(Source source, SourceTable table, Task.Pin files) {
        return listPartitions(source, table, Optional.of(files.partitions()))
                .files()
                .keySet()
                .containsAll(files.versions());
    }

    /** Returns a scan's splits of the given versions of a table's files, and fails if one of them is gone. */
    public static ConnectorSplitSource pin(
            Source source,
            ConnectorTableHandle scan,
            Task.Pin files,
            Function<ConnectorTableHandle, ConnectorSplitSource> splits) {
        SourceTable table = source.table(scan);
        // The scan's own filters may skip some of the files, so its splits cannot tell whether one is gone.
        if (!hasAll(source, table, files)) {
            throw new TrinoException(
                    KylinErrorCode.KYLIN_SOURCE_CHANGED,
                    "Table %s changed while it was being read".formatted(files.table()));
        }
        return new PinnedSplitSource(
                splits.apply(table.onlyPartitions(scan, files.partitions())), table.fileIdentifier(), files.versions());
    }

    private static FileListing list(Source source, SourceTable table, ConnectorTableHandle scan) {
        try (Running listing = new Running(source, table, scan)) {
            return listing.finish();
        }
    }

    /** A listing that the source is working on in the background. */
    private static final class Running implements AutoCloseable {
        private final long start = System.nanoTime();
        private final Function<List<ConnectorSplit>, List<FileListing.File>> identifier;
        private final ConnectorSplitSource splits;
        private final CompletableFuture<List<ConnectorSplit>> first;

        Running(Source source, SourceTable table, ConnectorTableHandle scan) {
            this.identifier = table.fileIdentifier();
            this.splits = source.splits(scan);
            this.first = splits.getNextBatch(BATCH_SIZE, DynamicFilterSnapshot.EMPTY);
        }

        FileListing finish() {
            Map<String, FileListing.File> files = new HashMap<>();
            for (CompletableFuture<List<ConnectorSplit>> batch = first;
                    ;
                    batch = splits.getNextBatch(BATCH_SIZE, DynamicFilterSnapshot.EMPTY)) {
                identifier.apply(getFutureValue(batch)).forEach(file -> files.put(file.version(), file));
                if (splits.isFinished()) {
                    return FileListing.of(files, start);
                }
            }
        }

        @Override
        public void close() {
            splits.close();
        }
    }
}
