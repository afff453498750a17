package io.trinokylin.plugin;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.DateType.DATE;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.VarcharType.VARCHAR;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.SetMultimap;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.FixedSplitSource;
import io.trino.spi.predicate.NullableValue;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.Type;
import io.trinokylin.plugin.source.FileListing;
import io.trinokylin.plugin.source.Partitioning;
import io.trinokylin.plugin.source.SourceFormat;
import io.trinokylin.plugin.source.SourceTable;
import io.trinokylin.store.model.TableName;
import io.trinokylin.store.segment.SchemaFingerprint;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * A source without storage. Its table sales is partitioned by dt, and a file's version is its partition, a slash and a
 * name.
 */
public final class FakeSource implements SourceFormat, ConnectorMetadata, ConnectorSplitManager {
    public static final SchemaFingerprint FINGERPRINT = new SchemaFingerprint("", Map.of());
    static final Map<String, Map<String, Type>> TABLES = Map.of(
            "sales",
                    ImmutableMap.<String, Type>builder()
                            .put("store_id", BIGINT)
                            .put("channel", VARCHAR)
                            .put("buyer", VARCHAR)
                            .put("qty", INTEGER)
                            .put("price", DecimalType.createDecimalType(9, 2))
                            .put("weight", DOUBLE)
                            .put("ts", TimestampType.TIMESTAMP_MILLIS)
                            .put("secs", BIGINT)
                            .put("shipped", DATE)
                            .put("dt", DATE)
                            .buildOrThrow(),
            "store", ImmutableMap.of("id", BIGINT, "region", VARCHAR, "tier", BIGINT, "opened", DATE, "closed", DATE),
            "days", ImmutableMap.of("d", DATE, "mon", BIGINT));

    /** The versions of each table's files. */
    public final SetMultimap<String, String> files = LinkedHashMultimap.create();

    public SchemaFingerprint fingerprint = FINGERPRINT;
    public int listings;

    record Scan(String table, Predicate<String> partitions) implements ConnectorTableHandle {}

    record Column(String name, Type type) implements ColumnHandle {}

    private record Split(String version) implements ConnectorSplit {}

    private record ByDay(Map<String, Type> keys) implements Partitioning {
        @Override
        public Map<String, NullableValue> valuesOf(String partition) {
            return Maps.transformValues(
                    keys,
                    type -> NullableValue.of(type, LocalDate.parse(partition).toEpochDay()));
        }
    }

    private record Table(
            TableName name,
            Object identity,
            SchemaFingerprint fingerprint,
            Partitioning partitioning,
            List<String> partitionNames,
            List<String> fileColumns)
            implements SourceTable {
        @Override
        public ConnectorTableHandle scan(TupleDomain<String> partitions) {
            return new Scan(name.name(), partition -> partitioning.includes(partitions, partition));
        }

        @Override
        public void validateScan(TupleDomain<String> partitions) {}

        @Override
        public ConnectorTableHandle onlyPartitions(ConnectorTableHandle scan, Set<String> partitions) {
            return new Scan(name.name(), partitions::contains);
        }

        @Override
        public Function<List<ConnectorSplit>, List<FileListing.File>> fileIdentifier() {
            return splits -> splits.stream()
                    .map(split -> ((Split) split).version())
                    .map(version -> new FileListing.File(version, version, partitionOf(version), 0, 0))
                    .toList();
        }
    }

    public static String partitionOf(String version) {
        return version.split("/")[0];
    }

    @Override
    public ConnectorMetadata metadata(ConnectorTransactionHandle transaction, ConnectorSession session) {
        return this;
    }

    @Override
    public ConnectorSplitManager splitManager() {
        return this;
    }

    @Override
    public <T> T inNewTransaction(ConnectorSession session, Function<ConnectorTransactionHandle, T> work) {
        return work.apply(null);
    }

    @Override
    public Optional<String> perUserStorage() {
        return Optional.empty();
    }

    @Override
    public SourceTable table(
            ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorTableHandle scan) {
        return new Table(name(scan), name(scan), fingerprint, partitioning(scan), List.of(), List.of());
    }

    @Override
    public TableName name(ConnectorTableHandle scan) {
        return new TableName("s", ((Scan) scan).table());
    }

    @Override
    public Map<String, ColumnHandle> columns(ConnectorTableHandle scan) {
        return Maps.transformEntries(TABLES.get(((Scan) scan).table()), Column::new);
    }

    @Override
    public Set<ColumnHandle> projectedColumns(ConnectorTableHandle scan) {
        return Set.of();
    }

    @Override
    public TupleDomain<ColumnHandle> enforcedFilter(ConnectorTableHandle scan) {
        return TupleDomain.all();
    }

    @Override
    public Partitioning partitioning(ConnectorTableHandle scan) {
        return new ByDay(((Scan) scan).table().equals("sales") ? Map.of("dt", DATE) : Map.of());
    }

    @Override
    public ColumnMetadata describe(ColumnHandle column) {
        return new ColumnMetadata(((Column) column).name(), ((Column) column).type());
    }

    @Override
    public boolean isWholeColumn(ColumnHandle column) {
        return true;
    }

    @Override
    public Map<String, ColumnHandle> getColumnHandles(ConnectorSession session, ConnectorTableHandle scan) {
        return columns(scan);
    }

    @Override
    public ConnectorSplitSource getSplits(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            ConnectorTableHandle handle,
            Set<ColumnHandle> columns,
            Constraint constraint) {
        listings++;
        Scan scan = (Scan) handle;
        return new FixedSplitSource(files.get(scan.table()).stream()
                .filter(version -> scan.partitions().test(partitionOf(version)))
                .map(Split::new)
                .toList());
    }

    @Override
    public ConnectorPageSourceProvider pageSources() {
        throw new UnsupportedOperationException("Its files have no rows");
    }
}
