package io.trinokylin.plugin.hive;

import static com.google.common.collect.ImmutableMap.toImmutableMap;

import com.google.common.collect.ImmutableMap;
import com.google.inject.Inject;
import io.trino.hive.formats.HiveClassNames;
import io.trino.plugin.hive.HiveColumnHandle;
import io.trino.plugin.hive.HiveConfig;
import io.trino.plugin.hive.HiveTableHandle;
import io.trino.plugin.hive.HiveTransactionHandle;
import io.trino.plugin.hive.HiveTransactionManager;
import io.trino.plugin.hive.TransactionalMetadata;
import io.trino.plugin.hive.orc.OrcReaderConfig;
import io.trino.plugin.hive.util.AcidTables;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.predicate.TupleDomain;
import io.trinokylin.plugin.base.KylinErrorCode;
import io.trinokylin.plugin.source.Partitioning;
import io.trinokylin.plugin.source.Source;
import io.trinokylin.plugin.source.SourceFormat;
import io.trinokylin.plugin.source.SourceTable;
import io.trinokylin.store.model.TableName;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Trino's Hive connector as a source. */
final class HiveFormat implements SourceFormat {
    /** The settings under which storage is opened as the querying user. */
    private static final Map<String, String> PER_USER = ImmutableMap.of(
            "hive.hdfs.impersonation.enabled",
            "true",
            "s3.security-mapping.enabled",
            "true",
            "gcs.auth-type",
            "access_token",
            "gcs.use-access-token",
            "true");

    /** The catalog's properties, as they were written. */
    record Properties(Map<String, String> values) {}

    private final ConnectorSplitManager splits;
    private final ConnectorPageSourceProvider pageSources;
    private final HiveTransactionManager transactions;
    private final String configuredSettings;
    private final Optional<String> perUserStorage;

    @Inject
    HiveFormat(
            ConnectorSplitManager splits,
            ConnectorPageSourceProvider pageSources,
            HiveTransactionManager transactions,
            HiveConfig config,
            OrcReaderConfig orcConfig,
            Properties properties) {
        this.splits = splits;
        this.pageSources = pageSources;
        this.transactions = transactions;
        this.configuredSettings = "orc zone %s, legacy zone ids %s, parquet zone %s, rcfile zone %s"
                .formatted(
                        config.getOrcLegacyDateTimeZone(),
                        orcConfig.isReadLegacyShortZoneId(),
                        config.getParquetDateTimeZone(),
                        config.getRcfileDateTimeZone());
        this.perUserStorage = PER_USER.entrySet().stream()
                .filter(setting -> setting.getValue()
                        .equalsIgnoreCase(properties
                                .values()
                                .getOrDefault(setting.getKey(), "")
                                .strip()
                                .replace('-', '_')))
                .findFirst()
                .map(setting -> setting.getKey() + " opens storage as each user");
    }

    @Override
    public TransactionalMetadata metadata(ConnectorTransactionHandle transaction, ConnectorSession session) {
        return transactions.get(transaction, session.getIdentity());
    }

    @Override
    public ConnectorSplitManager splitManager() {
        return splits;
    }

    @Override
    public <T> T inNewTransaction(ConnectorSession session, Function<ConnectorTransactionHandle, T> work) {
        ConnectorTransactionHandle transaction = new HiveTransactionHandle(true);
        transactions.begin(transaction);
        try {
            ConnectorMetadata hive = metadata(transaction, session);
            hive.beginQuery(session);
            try {
                return work.apply(transaction);
            } finally {
                hive.cleanupQuery(session);
            }
        } finally {
            transactions.rollback(transaction);
        }
    }

    @Override
    public Optional<String> perUserStorage() {
        return perUserStorage;
    }

    @Override
    public SourceTable table(
            ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorTableHandle scan) {
        TransactionalMetadata hive = metadata(transaction, session);
        TableName name = name(scan);
        HiveTableHandle table = (HiveTableHandle) new Source(this, transaction, session).scan(name);
        if (AcidTables.isTransactionalTable(table.getTableParameters().orElseThrow())) {
            throw new TrinoException(
                    KylinErrorCode.KYLIN_UNUSABLE_TABLE,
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
                    KylinErrorCode.KYLIN_UNUSABLE_TABLE,
                    name
                            + " is a symlink table, whose files do not tell when its rows change. Model the table that holds the data");
        }
        return new HiveTable(hive, session, table, HivePartitioning.of(table), configuredSettings);
    }

    @Override
    public TableName name(ConnectorTableHandle scan) {
        HiveTableHandle table = (HiveTableHandle) scan;
        return new TableName(table.getSchemaName(), table.getTableName());
    }

    static Stream<HiveColumnHandle> visibleColumns(HiveTableHandle table) {
        return Stream.concat(table.getDataColumns().stream(), table.getPartitionColumns().stream());
    }

    @Override
    public Map<String, ColumnHandle> columns(ConnectorTableHandle scan) {
        return visibleColumns((HiveTableHandle) scan)
                .collect(toImmutableMap(HiveColumnHandle::getName, column -> column));
    }

    @Override
    public Set<? extends ColumnHandle> projectedColumns(ConnectorTableHandle scan) {
        return ((HiveTableHandle) scan).getProjectedColumns();
    }

    @Override
    public TupleDomain<ColumnHandle> enforcedFilter(ConnectorTableHandle scan) {
        return ((HiveTableHandle) scan).getEnforcedConstraint();
    }

    @Override
    public Partitioning partitioning(ConnectorTableHandle scan) {
        return HivePartitioning.of((HiveTableHandle) scan);
    }

    @Override
    public ColumnMetadata describe(ColumnHandle column) {
        return ((HiveColumnHandle) column).getColumnMetadata();
    }

    @Override
    public boolean isWholeColumn(ColumnHandle column) {
        return ((HiveColumnHandle) column).isBaseColumn();
    }

    @Override
    public ConnectorPageSourceProvider pageSources() {
        return pageSources;
    }
}
