package io.trinokylin.plugin.source;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.airlift.concurrent.MoreFutures.getFutureValue;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Collections2;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import com.google.inject.Inject;
import io.trino.hive.formats.HiveClassNames;
import io.trino.plugin.hive.HiveColumnHandle;
import io.trino.plugin.hive.HiveConfig;
import io.trino.plugin.hive.HiveSessionProperties;
import io.trino.plugin.hive.HiveSplit;
import io.trino.plugin.hive.HiveTableHandle;
import io.trino.plugin.hive.HiveTransactionHandle;
import io.trino.plugin.hive.HiveTransactionManager;
import io.trino.plugin.hive.TransactionalMetadata;
import io.trino.plugin.hive.orc.OrcReaderConfig;
import io.trino.plugin.hive.util.AcidTables;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.DynamicFilterSnapshot;
import io.trino.spi.predicate.TupleDomain;
import io.trinokylin.plugin.KylinErrorCode;
import io.trinokylin.store.model.TableName;
import io.trinokylin.store.segment.Layout;
import io.trinokylin.store.segment.LookupVersion;
import io.trinokylin.store.task.Task;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/** Lists tables through Hive's own split manager, so with whatever caches the catalog is configured with. */
public final class SourceLister {
    private static final int BATCH_SIZE = 10_000;
    private static final int REMEMBERED_FILES = 500_000;

    /** Some partitions of a table, by the names of the partition columns. */
    public record Request(TableName table, TupleDomain<String> partitions) {
        public static Request all(TableName table) {
            return new Request(table, TupleDomain.all());
        }
    }

    /** The metastore and the storage may answer each user differently. */
    private record Asked(Request request, String user) {}

    private final SharedListings<Asked> shared = new SharedListings<>();
    private final ConnectorSplitManager splits;
    private final HiveTransactionManager transactions;
    private final String configuredSettings;
    private final Cache<Request, Listing> remembered = CacheBuilder.newBuilder()
            .maximumWeight(REMEMBERED_FILES)
            .weigher((Request _, Listing listing) -> 10 + listing.files().size())
            .concurrencyLevel(1)
            .build();

    @Inject
    public SourceLister(
            ConnectorSplitManager splits,
            HiveTransactionManager transactions,
            HiveConfig config,
            OrcReaderConfig orcConfig) {
        this.splits = splits;
        this.transactions = transactions;
        this.configuredSettings = "orc zone %s, legacy zone ids %s, parquet zone %s, rcfile zone %s"
                .formatted(
                        config.getOrcLegacyDateTimeZone(),
                        orcConfig.isReadLegacyShortZoneId(),
                        config.getParquetDateTimeZone(),
                        config.getRcfileDateTimeZone());
    }

    /** Returns the table, provided that its files tell whether its rows have changed. */
    public HiveTableHandle table(ConnectorTransactionHandle transaction, ConnectorSession session, TableName name) {
        TransactionalMetadata hive = transactions.get(transaction, session.getIdentity());
        HiveTableHandle table = (HiveTableHandle)
                hive.getTableHandle(session, HiveTables.name(name), Optional.empty(), Optional.empty());
        if (table == null) {
            throw new TrinoException(
                    StandardErrorCode.TABLE_NOT_FOUND,
                    "Table %s does not exist. Check its schema and its name".formatted(name));
        }
        if (AcidTables.isTransactionalTable(table.getTableParameters().orElseThrow())) {
            throw new TrinoException(
                    NOT_SUPPORTED,
                    name
                            + " is an ACID table, whose files do not tell when its rows change. Model a copy that is not transactional");
        }
        if (HiveClassNames.SYMLINK_TEXT_INPUT_FORMAT_CLASS.equals(hive.getMetastore()
                .getTable(name.schema(), name.name())
                .orElseThrow()
                .getStorage()
                .getStorageFormat()
                .getInputFormatNullable())) {
            throw new TrinoException(
                    NOT_SUPPORTED,
                    name
                            + " is a symlink table, whose files do not tell when its rows change. Model the table that holds the data");
        }
        return table;
    }

    public Layout layout(ConnectorSession session, HiveTableHandle table) {
        String settings = configuredSettings + ", orc by name " + HiveSessionProperties.isUseOrcColumnNames(session)
                + ", parquet by name " + HiveSessionProperties.isUseParquetColumnNames(session);
        return new Layout(
                settings,
                HiveTables.columns(table)
                        .collect(toImmutableMap(
                                HiveColumnHandle::getName,
                                column -> (column.isPartitionKey() ? Layout.KEY : column.getBaseHiveColumnIndex()) + " "
                                        + column.getType().getDisplayName())));
    }

    /** Returns the last listing made for the request, if it is young enough. */
    public Optional<Listing> recall(Request request, Duration maxAge) {
        return Optional.ofNullable(remembered.getIfPresent(request))
                .filter(listing -> System.nanoTime() - listing.listedAt() < maxAge.toNanos());
    }

    public void remember(Request request, Listing listing) {
        remembered.put(request, listing);
    }

    /** Lists all the requests at the same time. Those of partitioned tables, which take many calls, are shared with other queries. */
    public Map<Request, Listing> list(
            ConnectorTransactionHandle transaction, ConnectorSession session, Collection<Request> requests) {
        Set<Request> partitioned = requests.stream()
                .filter(request -> !table(transaction, session, request.table())
                        .getPartitionColumns()
                        .isEmpty())
                .collect(toImmutableSet());
        return list(
                transaction,
                session,
                Collections2.filter(requests, request -> !partitioned.contains(request)),
                () -> Maps.toMap(
                        partitioned,
                        request -> shared.get(
                                new Asked(request, session.getUser()),
                                session.getStart(),
                                () -> listOne(transaction, session, request),
                                () -> listAnew(session, request))));
    }

    /** Lists in a transaction of its own, which has nothing cached. */
    private Listing listAnew(ConnectorSession session, Request request) {
        ConnectorTransactionHandle transaction = new HiveTransactionHandle(true);
        transactions.begin(transaction);
        try {
            ConnectorMetadata hive = transactions.get(transaction, session.getIdentity());
            hive.beginQuery(session);
            try {
                return listOne(transaction, session, request);
            } finally {
                hive.cleanupQuery(session);
            }
        } finally {
            transactions.rollback(transaction);
        }
    }

    public List<String> partitions(ConnectorTransactionHandle transaction, ConnectorSession session, TableName name) {
        return transactions
                .get(transaction, session.getIdentity())
                .getMetastore()
                .getPartitionNames(name.schema(), name.name())
                .orElse(List.of());
    }

    /** Lists the named partitions of a table or, given none, all of it. */
    public Listing listPartitions(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            TableName name,
            Optional<Set<String>> partitions) {
        long start = System.nanoTime();
        TransactionalMetadata hive = transactions.get(transaction, session.getIdentity());
        HiveTableHandle whole = handle(transaction, session, Request.all(name));
        HiveTableHandle table = partitions
                .map(names -> HiveTables.onlyPartitions(hive, session, whole, names))
                .orElse(whole);
        try (ConnectorSplitSource source =
                splits.getSplits(transaction, session, table, Set.of(), Constraint.alwaysTrue())) {
            return drain(
                    source,
                    source.getNextBatch(BATCH_SIZE, DynamicFilterSnapshot.EMPTY),
                    new FileVersions(hive.getMetastore(), table),
                    start);
        }
    }

    private Listing listOne(ConnectorTransactionHandle transaction, ConnectorSession session, Request request) {
        return requireNonNull(
                list(transaction, session, List.of(request), Map::of).get(request));
    }

    /** Starts the requests, makes other listings while Hive works on them, and returns all. */
    private Map<Request, Listing> list(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            Collection<Request> requests,
            Supplier<Map<Request, Listing>> others) {
        long start = System.nanoTime();
        TransactionalMetadata hive = transactions.get(transaction, session.getIdentity());
        Map<Request, HiveTableHandle> tables = Maps.toMap(requests, request -> handle(transaction, session, request));
        Map<Request, ConnectorSplitSource> sources = new LinkedHashMap<>();
        try {
            Map<Request, CompletableFuture<List<ConnectorSplit>>> firstBatches = new LinkedHashMap<>();
            tables.forEach((request, table) -> {
                ConnectorSplitSource source =
                        splits.getSplits(transaction, session, table, Set.of(), Constraint.alwaysTrue());
                sources.put(request, source);
                firstBatches.put(request, source.getNextBatch(BATCH_SIZE, DynamicFilterSnapshot.EMPTY));
            });
            Map<Request, Listing> listings = new HashMap<>(others.get());
            firstBatches.forEach((request, batch) -> listings.put(
                    request,
                    drain(
                            requireNonNull(sources.get(request)),
                            batch,
                            new FileVersions(hive.getMetastore(), requireNonNull(tables.get(request))),
                            start)));
            return listings;
        } finally {
            sources.values().forEach(ConnectorSplitSource::close);
        }
    }

    /** Returns the handle of a scan of the request's partitions that reads no column. */
    public HiveTableHandle handle(ConnectorTransactionHandle transaction, ConnectorSession session, Request request) {
        HiveTableHandle table = table(transaction, session, request.table()).withProjectedColumns(Set.of());
        return HiveTables.filterPartitions(
                transactions.get(transaction, session.getIdentity()), session, table, request.partitions());
    }

    private static Listing drain(
            ConnectorSplitSource source,
            CompletableFuture<List<ConnectorSplit>> first,
            FileVersions versions,
            long start) {
        Map<String, Listing.File> files = new HashMap<>();
        for (CompletableFuture<List<ConnectorSplit>> batch = first;
                ;
                batch = source.getNextBatch(BATCH_SIZE, DynamicFilterSnapshot.EMPTY)) {
            List<ConnectorSplit> splits = getFutureValue(batch);
            Streams.forEachPair(
                    versions.of(splits).stream(),
                    splits.stream().map(HiveSplit.class::cast),
                    (version, split) -> files.put(
                            version,
                            new Listing.File(split.getPath(), split.getPartitionName(), split.getFileModifiedTime())));
            if (source.isFinished()) {
                return new Listing(files, LookupVersion.versionOf(files.keySet()), start);
            }
        }
    }

    /** Returns a scan's splits of the given versions of a table's files, and fails if one of them is gone. */
    public ConnectorSplitSource pin(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            HiveTableHandle table,
            Function<HiveTableHandle, ConnectorSplitSource> splitter,
            Task.Pin pin) {
        TransactionalMetadata hive = transactions.get(transaction, session.getIdentity());
        // The scan's own filters may skip some of the files, so it cannot tell. It gets this listing from the
        // transaction's cache.
        if (!listPartitions(transaction, session, pin.table(), Optional.of(pin.partitions()))
                .files()
                .keySet()
                .containsAll(pin.versions())) {
            throw new TrinoException(
                    KylinErrorCode.KYLIN_SOURCE_CHANGED,
                    "Table %s changed while it was being read".formatted(pin.table()));
        }
        return new PinnedSplitSource(
                splitter.apply(HiveTables.onlyPartitions(hive, session, table, pin.partitions())),
                new FileVersions(hive.getMetastore(), table),
                pin.versions());
    }
}
