package io.trinokylin.plugin;

import com.google.inject.Inject;
import io.airlift.slice.Slice;
import io.trino.plugin.hive.HiveColumnHandle;
import io.trino.plugin.hive.HiveTableHandle;
import io.trino.plugin.hive.HiveTransactionManager;
import io.trino.spi.connector.AggregateFunction;
import io.trino.spi.connector.AggregationApplicationResult;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorAnalyzeMetadata;
import io.trino.spi.connector.ConnectorInsertTableHandle;
import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.connector.ConnectorOutputMetadata;
import io.trino.spi.connector.ConnectorOutputTableHandle;
import io.trino.spi.connector.ConnectorPartitioningHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableExecuteHandle;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTableLayout;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.ConnectorTableProperties;
import io.trino.spi.connector.ConnectorTableSchema;
import io.trino.spi.connector.ConnectorTableVersion;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.ConstraintApplicationResult;
import io.trino.spi.connector.JoinApplicationResult;
import io.trino.spi.connector.JoinStatistics;
import io.trino.spi.connector.JoinType;
import io.trino.spi.connector.ProjectionApplicationResult;
import io.trino.spi.connector.RetryMode;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.SortItem;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.connector.TopNApplicationResult;
import io.trino.spi.connector.WriterScalingOptions;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.statistics.ComputedStatistics;
import io.trino.spi.statistics.Estimate;
import io.trino.spi.statistics.TableStatistics;
import io.trino.spi.statistics.TableStatisticsMetadata;
import io.trinokylin.plugin.alone.PluginAlone;
import io.trinokylin.plugin.alone.RawScan;
import io.trinokylin.plugin.build.BuildTables;
import io.trinokylin.plugin.build.InputHandle;
import io.trinokylin.plugin.build.OutputHandle;
import io.trinokylin.plugin.catalog.CubeCatalog;
import io.trinokylin.plugin.catalog.ModelViews;
import io.trinokylin.plugin.match.CubePlanner;
import io.trinokylin.plugin.query.Pushdown;
import io.trinokylin.plugin.query.QueryContext;
import io.trinokylin.plugin.query.StarHandle;
import io.trinokylin.plugin.read.CubeHandle;
import io.trinokylin.plugin.read.CubeSplits;
import io.trinokylin.plugin.system.QueryRecorder;
import io.trinokylin.store.segment.DataFile;
import io.trinokylin.store.task.Task;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One transaction's metadata. Calls about this plugin's own handles go to the class that made them, and the rest to Hive. */
final class KylinMetadata extends ViewListingMetadata {
    /** Creates the metadata of transactions. */
    record Factory(
            HiveTransactionManager transactions,
            ModelViews views,
            BuildTables builds,
            CubeCatalog catalog,
            CubePlanner planner,
            CubeSplits splits,
            QueryRecorder recorder,
            StorageIdentity identity,
            PluginAlone alone) {
        @Inject
        Factory {}

        KylinMetadata create(ConnectorSession session, ConnectorTransactionHandle transaction) {
            return new KylinMetadata(this, transaction, transactions.get(transaction, session.getIdentity()));
        }
    }

    private final Factory services;
    private final ConnectorTransactionHandle transaction;
    private final ConnectorMetadata hive;
    private @Nullable QueryContext query;
    /** Hive shows a transaction its own writes in ways that a listing of files does not reveal. */
    private boolean written;

    private KylinMetadata(Factory services, ConnectorTransactionHandle transaction, ConnectorMetadata hive) {
        super(hive, services.views());
        this.services = services;
        this.transaction = transaction;
        this.hive = hive;
    }

    private synchronized QueryContext query(ConnectorSession session) {
        if (query == null || !query.id().equals(session.getQueryId())) {
            query = new QueryContext(session, transaction, hive, services.catalog());
            services.identity().refusal().ifPresent(query::refuseCubes);
            if (written) {
                query.refuseCubes("the transaction has written");
            }
        }
        return query;
    }

    @Override
    public void cleanupQuery(ConnectorSession session) {
        super.cleanupQuery(session);
        QueryContext ended;
        synchronized (this) {
            ended = query;
        }
        if (ended != null && ended.id().equals(session.getQueryId())) {
            services.recorder().getMatchingErrors().update(ended.outcomes().matchingErrors());
            ended.outcomes().toLog(session).forEach(services.recorder()::record);
        }
    }

    private Pushdown pushdown(ConnectorSession session) {
        return new Pushdown(session, query(session), services.planner(), services.alone());
    }

    private synchronized void markWritten() {
        written = true;
    }

    @Override
    public @Nullable ConnectorTableHandle getTableHandle(
            ConnectorSession session,
            SchemaTableName name,
            Optional<ConnectorTableVersion> start,
            Optional<ConnectorTableVersion> end) {
        if (services.views().exists(name)) {
            return null;
        }
        return BuildTables.owns(name)
                ? services.builds().table(session, name).orElse(null)
                : super.getTableHandle(session, name, start, end);
    }

    @Override
    public Optional<SystemTable> getSystemTable(ConnectorSession session, SchemaTableName name) {
        return BuildTables.owns(name)
                ? services.builds().systemTable(session, transaction, hive, name)
                : super.getSystemTable(session, name);
    }

    @Override
    public SchemaTableName getTableName(ConnectorSession session, ConnectorTableHandle table) {
        return table instanceof KylinHandle own ? own.tableName() : super.getTableName(session, table);
    }

    @Override
    public ConnectorTableSchema getTableSchema(ConnectorSession session, ConnectorTableHandle table) {
        return table instanceof KylinHandle
                ? getTableMetadata(session, table).getTableSchema()
                : super.getTableSchema(session, table);
    }

    @Override
    public ConnectorTableMetadata getTableMetadata(ConnectorSession session, ConnectorTableHandle table) {
        if (table instanceof KylinHandle own) {
            return new ConnectorTableMetadata(
                    own.tableName(),
                    own.columns().stream()
                            .map(column -> getColumnMetadata(session, table, column))
                            .toList());
        }
        return super.getTableMetadata(session, table);
    }

    @Override
    public Map<String, ColumnHandle> getColumnHandles(ConnectorSession session, ConnectorTableHandle table) {
        if (table instanceof KylinHandle own) {
            Map<String, ColumnHandle> columns = new LinkedHashMap<>();
            for (ColumnHandle column : own.columns()) {
                String name =
                        column instanceof KylinColumn named ? named.name() : ((HiveColumnHandle) column).getName();
                columns.put(columns.containsKey(name) ? name + "#" + columns.size() : name, column);
            }
            return columns;
        }
        return super.getColumnHandles(session, table);
    }

    @Override
    public ColumnMetadata getColumnMetadata(ConnectorSession session, ConnectorTableHandle table, ColumnHandle column) {
        if (column instanceof KylinColumn own) {
            return ColumnMetadata.builder()
                    .setName(own.name())
                    .setType(own.type())
                    .setHidden(own.name().equals(Task.ROW))
                    .build();
        }
        return ((HiveColumnHandle) column).getColumnMetadata();
    }

    /** Returns the Hive scan that a handle's rows are some of, if it has one. */
    private static Optional<ConnectorTableHandle> hiveScan(ConnectorTableHandle table) {
        if (table instanceof StarHandle star) {
            return star.raw().filter(raw -> raw.joins().isEmpty()).map(RawScan::table);
        }
        return table instanceof KylinHandle ? Optional.empty() : Optional.of(table);
    }

    @Override
    public Optional<Object> getInfo(ConnectorSession session, ConnectorTableHandle table) {
        return table instanceof CubeHandle cube
                ? Optional.of(cube.answer().lineage())
                : hiveScan(table).flatMap(scan -> super.getInfo(session, scan));
    }

    @Override
    public ConnectorTableProperties getTableProperties(ConnectorSession session, ConnectorTableHandle table) {
        if (table instanceof CubeHandle cube
                && KylinSessionProperties.caller(session) == KylinSessionProperties.Caller.ADD_ON) {
            return services.splits().describeToAddOn(cube);
        }
        if (table instanceof StarHandle) {
            // Hive's list of partitions would let Trino answer from it alone, past a filter that only this plugin knows
            // of.
            ConnectorTableProperties properties = hiveScan(table)
                    .map(scan -> super.getTableProperties(session, scan))
                    .orElseGet(ConnectorTableProperties::new);
            return new ConnectorTableProperties(
                    properties.getPredicate(),
                    properties.getTablePartitioning(),
                    Optional.empty(),
                    properties.getLocalProperties());
        }
        return table instanceof KylinHandle ? new ConnectorTableProperties() : super.getTableProperties(session, table);
    }

    @Override
    public TableStatistics getTableStatistics(ConnectorSession session, ConnectorTableHandle table) {
        if (table instanceof CubeHandle cube) {
            return TableStatistics.builder()
                    .setRowCount(Estimate.of(cube.answer().estimatedGroups()))
                    .build();
        }
        if (table instanceof InputHandle input) {
            return TableStatistics.builder()
                    .setRowCount(Estimate.of((double)
                            input.files().stream().mapToLong(DataFile::rows).sum()))
                    .build();
        }
        return hiveScan(table)
                .map(scan -> super.getTableStatistics(session, scan))
                .orElse(TableStatistics.empty());
    }

    @Override
    public boolean allowSplittingReadIntoMultipleSubQueries(ConnectorSession session, ConnectorTableHandle table) {
        return hiveScan(table)
                .map(scan -> super.allowSplittingReadIntoMultipleSubQueries(session, scan))
                .orElse(false);
    }

    @Override
    public Optional<ConnectorTableHandle> applyPartitioning(
            ConnectorSession session,
            ConnectorTableHandle table,
            Optional<ConnectorPartitioningHandle> partitioning,
            List<ColumnHandle> columns) {
        return hiveScan(table)
                .flatMap(scan -> super.applyPartitioning(session, scan, partitioning, columns))
                .map(scan -> table instanceof StarHandle star
                        ? star.withRaw(star.raw().orElseThrow().withTable((HiveTableHandle) scan))
                        : scan);
    }

    @Override
    public Optional<ConstraintApplicationResult<ConnectorTableHandle>> applyFilter(
            ConnectorSession session, ConnectorTableHandle table, Constraint constraint) {
        return pushdown(session).applyFilter(table, constraint);
    }

    @Override
    public Optional<ProjectionApplicationResult<ConnectorTableHandle>> applyProjection(
            ConnectorSession session,
            ConnectorTableHandle table,
            List<ConnectorExpression> projections,
            Map<String, ColumnHandle> assignments) {
        return pushdown(session).applyProjection(table, projections, assignments);
    }

    @Override
    public Optional<JoinApplicationResult<ConnectorTableHandle>> applyJoin(
            ConnectorSession session,
            JoinType type,
            ConnectorTableHandle left,
            ConnectorTableHandle right,
            ConnectorExpression condition,
            Map<String, ColumnHandle> leftAssignments,
            Map<String, ColumnHandle> rightAssignments,
            JoinStatistics statistics) {
        return pushdown(session).applyJoin(type, left, right, condition, leftAssignments, rightAssignments);
    }

    @Override
    public Optional<AggregationApplicationResult<ConnectorTableHandle>> applyAggregation(
            ConnectorSession session,
            ConnectorTableHandle table,
            List<AggregateFunction> aggregates,
            Map<String, ColumnHandle> assignments,
            List<List<ColumnHandle>> groupingSets) {
        return pushdown(session).applyAggregation(table, aggregates, assignments, groupingSets);
    }

    @Override
    public Optional<TopNApplicationResult<ConnectorTableHandle>> applyTopN(
            ConnectorSession session,
            ConnectorTableHandle table,
            long count,
            List<SortItem> order,
            Map<String, ColumnHandle> assignments) {
        return table instanceof CubeHandle cube ? cube.applyTopN(count, order, assignments) : Optional.empty();
    }

    @Override
    public void validateScan(ConnectorSession session, ConnectorTableHandle table) {
        pushdown(session).validateScan(table);
    }

    @Override
    public Optional<ConnectorTableLayout> getInsertLayout(ConnectorSession session, ConnectorTableHandle table) {
        return table instanceof OutputHandle output ? output.layout() : super.getInsertLayout(session, table);
    }

    @Override
    public WriterScalingOptions getInsertWriterScalingOptions(ConnectorSession session, ConnectorTableHandle table) {
        return table instanceof OutputHandle
                ? WriterScalingOptions.DISABLED
                : super.getInsertWriterScalingOptions(session, table);
    }

    @Override
    public TableStatisticsMetadata getStatisticsCollectionMetadataForWrite(
            ConnectorSession session, ConnectorTableMetadata table, boolean replace) {
        return BuildTables.owns(table.getTable())
                ? TableStatisticsMetadata.empty()
                : super.getStatisticsCollectionMetadataForWrite(session, table, replace);
    }

    @Override
    public ConnectorInsertTableHandle beginInsert(
            ConnectorSession session, ConnectorTableHandle table, List<ColumnHandle> columns, RetryMode retryMode) {
        markWritten();
        return table instanceof OutputHandle output ? output : super.beginInsert(session, table, columns, retryMode);
    }

    @Override
    public Optional<ConnectorOutputMetadata> finishInsert(
            ConnectorSession session,
            ConnectorInsertTableHandle insert,
            List<ConnectorTableHandle> sources,
            Collection<Slice> fragments,
            Collection<ComputedStatistics> statistics) {
        if (insert instanceof OutputHandle output) {
            services.builds().finish(session, output, fragments);
            return Optional.empty();
        }
        return super.finishInsert(session, insert, sources, fragments, statistics);
    }

    @Override
    public ConnectorOutputTableHandle beginCreateTable(
            ConnectorSession session,
            ConnectorTableMetadata table,
            Optional<ConnectorTableLayout> layout,
            RetryMode retryMode,
            boolean replace) {
        markWritten();
        return super.beginCreateTable(session, table, layout, retryMode, replace);
    }

    @Override
    public void dropTable(ConnectorSession session, ConnectorTableHandle table) {
        markWritten();
        super.dropTable(session, table);
    }

    @Override
    public ColumnHandle getMergeRowIdColumnHandle(ConnectorSession session, ConnectorTableHandle table) {
        markWritten();
        query(session).leaveToHive();
        return super.getMergeRowIdColumnHandle(session, table);
    }

    @Override
    public Optional<ConnectorTableExecuteHandle> getTableHandleForExecute(
            ConnectorSession session,
            ConnectorAccessControl accessControl,
            ConnectorTableHandle table,
            String procedure,
            Map<String, Object> properties,
            RetryMode retryMode) {
        markWritten();
        query(session).leaveToHive();
        return super.getTableHandleForExecute(session, accessControl, table, procedure, properties, retryMode);
    }

    @Override
    public ConnectorAnalyzeMetadata getStatisticsCollectionMetadata(
            ConnectorSession session, ConnectorTableHandle table, Map<String, Object> properties) {
        query(session).leaveToHive();
        return super.getStatisticsCollectionMetadata(session, table, properties);
    }
}
