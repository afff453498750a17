package io.trinokylin.plugin.connector;

import com.google.inject.Inject;
import io.airlift.slice.Slice;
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
import io.trino.spi.connector.ConnectorResolvedIndex;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableCredentials;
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
import io.trino.spi.connector.LimitApplicationResult;
import io.trino.spi.connector.ProjectionApplicationResult;
import io.trino.spi.connector.RetryMode;
import io.trino.spi.connector.SampleApplicationResult;
import io.trino.spi.connector.SampleType;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.SortItem;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.connector.TableScanRedirectApplicationResult;
import io.trino.spi.connector.TopNApplicationResult;
import io.trino.spi.connector.WriterScalingOptions;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.statistics.ComputedStatistics;
import io.trino.spi.statistics.Estimate;
import io.trino.spi.statistics.TableStatistics;
import io.trino.spi.statistics.TableStatisticsMetadata;
import io.trinokylin.offer.Reply;
import io.trinokylin.plugin.alone.RawHandle;
import io.trinokylin.plugin.base.KylinColumn;
import io.trinokylin.plugin.base.KylinConfig;
import io.trinokylin.plugin.base.KylinHandle;
import io.trinokylin.plugin.base.ScanWrapper;
import io.trinokylin.plugin.build.BuildTables;
import io.trinokylin.plugin.build.InputHandle;
import io.trinokylin.plugin.build.OutputHandle;
import io.trinokylin.plugin.explain.QueryRecorder;
import io.trinokylin.plugin.planning.CubePlanner;
import io.trinokylin.plugin.planning.QueryContext;
import io.trinokylin.plugin.pushdown.CubeHandle;
import io.trinokylin.plugin.pushdown.Pushdown;
import io.trinokylin.plugin.pushdown.Pushdowns;
import io.trinokylin.plugin.pushdown.RemainderHandle;
import io.trinokylin.plugin.source.Source;
import io.trinokylin.plugin.source.SourceFormat;
import io.trinokylin.plugin.system.ModelViews;
import io.trinokylin.store.segment.DataFile;
import io.trinokylin.store.task.Task;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * One transaction's metadata. Calls about this plugin's own handles go to the class that made them, and the rest to the
 * source.
 */
final class KylinMetadata extends ViewListingMetadata {
    /** Creates the metadata of transactions. */
    record Factory(
            SourceFormat format,
            ModelViews views,
            BuildTables builds,
            CubePlanner planner,
            Pushdowns pushdowns,
            QueryRecorder recorder,
            KylinConfig config) {
        @Inject
        Factory {}

        KylinMetadata create(ConnectorSession session, ConnectorTransactionHandle transaction) {
            return new KylinMetadata(this, transaction, format.metadata(transaction, session));
        }
    }

    private final Factory services;
    private final ConnectorTransactionHandle transaction;

    /** By query id. An explicit transaction can run several queries at once. */
    private final Map<String, QueryContext> queries = new ConcurrentHashMap<>();

    /** The source shows a transaction its own writes in ways that a listing of files does not reveal. */
    private volatile boolean written;

    private KylinMetadata(Factory services, ConnectorTransactionHandle transaction, ConnectorMetadata source) {
        super(source, services.views());
        this.services = services;
        this.transaction = transaction;
    }

    @Override
    Source source(ConnectorSession session) {
        return new Source(services.format(), transaction, session);
    }

    private QueryContext query(ConnectorSession session) {
        return queries.computeIfAbsent(session.getQueryId(), _ -> {
            QueryContext query = services.planner().begin(source(session));
            if (!services.config().isAllowPerUserStorage()) {
                services.format()
                        .perUserStorage()
                        .ifPresent(
                                reason -> query.refuseCubes(
                                        reason
                                                + ", whose rights a cube cannot check. An administrator can set kylin.allow-per-user-storage"));
            }
            if (written) {
                query.refuseCubes("the transaction has written");
            }
            return query;
        });
    }

    @Override
    public void cleanupQuery(ConnectorSession session) {
        super.cleanupQuery(session);
        QueryContext ended = queries.remove(session.getQueryId());
        if (ended != null) {
            services.recorder().getMatchingErrors().update(ended.outcomes().matchingErrors());
            ended.outcomes().toLog(session).forEach(services.recorder()::record);
        }
    }

    private Pushdown pushdown(ConnectorSession session) {
        return services.pushdowns().forCall(session, query(session));
    }

    private void markWritten() {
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
                ? services.builds().systemTable(source(session), name)
                : super.getSystemTable(session, name);
    }

    @Override
    public SchemaTableName getTableName(ConnectorSession session, ConnectorTableHandle table) {
        return table instanceof KylinHandle own ? own.tableName() : super.getTableName(session, unwrap(table));
    }

    @Override
    public ConnectorTableSchema getTableSchema(ConnectorSession session, ConnectorTableHandle table) {
        return table instanceof KylinHandle
                ? getTableMetadata(session, table).getTableSchema()
                : super.getTableSchema(session, unwrap(table));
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
        return super.getTableMetadata(session, unwrap(table));
    }

    @Override
    public Map<String, ColumnHandle> getColumnHandles(ConnectorSession session, ConnectorTableHandle table) {
        if (table instanceof KylinHandle own) {
            Map<String, ColumnHandle> columns = new LinkedHashMap<>();
            for (ColumnHandle column : own.columns()) {
                String name = column instanceof KylinColumn named
                        ? named.name()
                        : services.format().describe(column).getName();
                columns.put(columns.containsKey(name) ? name + "#" + columns.size() : name, column);
            }
            return columns;
        }
        return super.getColumnHandles(session, unwrap(table));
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
        return services.format().describe(column);
    }

    /** Returns the source's own handle if there is one inside. */
    private static ConnectorTableHandle unwrap(ConnectorTableHandle table) {
        return table instanceof ScanWrapper wrapper ? wrapper.scan() : table;
    }

    /** Returns the scan of the source that a handle's rows are some of, if it has one. */
    private static Optional<ConnectorTableHandle> sourceScan(ConnectorTableHandle table) {
        boolean joined = table instanceof RawHandle raw && !raw.joins().isEmpty();
        return joined || unwrap(table) instanceof KylinHandle ? Optional.empty() : Optional.of(unwrap(table));
    }

    private static boolean isOwn(ConnectorTableHandle table) {
        return table instanceof KylinHandle || table instanceof ScanWrapper;
    }

    @Override
    public Optional<Object> getInfo(ConnectorSession session, ConnectorTableHandle table) {
        Optional<Reply> reply = services.pushdowns().reply(session, () -> query(session), table);
        if (reply.isPresent()) {
            return Optional.of(reply.get().encode());
        }
        return table instanceof CubeHandle cube
                ? Optional.of(cube.answer().lineage())
                : sourceScan(table).flatMap(scan -> super.getInfo(session, scan));
    }

    @Override
    public Optional<ConnectorTableCredentials> getTableCredentials(
            ConnectorSession session, ConnectorTableHandle table) {
        return unwrap(table) instanceof KylinHandle
                ? Optional.empty()
                : super.getTableCredentials(session, unwrap(table));
    }

    @Override
    public Optional<LimitApplicationResult<ConnectorTableHandle>> applyLimit(
            ConnectorSession session, ConnectorTableHandle table, long limit) {
        return isOwn(table) ? Optional.empty() : super.applyLimit(session, table, limit);
    }

    @Override
    public Optional<SampleApplicationResult<ConnectorTableHandle>> applySample(
            ConnectorSession session, ConnectorTableHandle table, SampleType type, double ratio) {
        return isOwn(table) ? Optional.empty() : super.applySample(session, table, type, ratio);
    }

    @Override
    public Optional<TableScanRedirectApplicationResult> applyTableScanRedirect(
            ConnectorSession session, ConnectorTableHandle table) {
        return isOwn(table) ? Optional.empty() : super.applyTableScanRedirect(session, table);
    }

    @Override
    public Optional<ConnectorResolvedIndex> resolveIndex(
            ConnectorSession session,
            ConnectorTableHandle table,
            Set<ColumnHandle> indexable,
            Set<ColumnHandle> outputs,
            TupleDomain<ColumnHandle> filter) {
        return isOwn(table) ? Optional.empty() : super.resolveIndex(session, table, indexable, outputs, filter);
    }

    @Override
    public ConnectorTableProperties getTableProperties(ConnectorSession session, ConnectorTableHandle table) {
        if (table instanceof ScanWrapper) {
            // The source's list of partitions would let Trino answer from it alone, past a filter that only this plugin
            // knows of.
            ConnectorTableProperties properties = sourceScan(table)
                    .map(scan -> super.getTableProperties(session, scan))
                    .orElseGet(ConnectorTableProperties::new);
            return new ConnectorTableProperties(
                    properties.getPredicate(),
                    properties.getTablePartitioning().filter(_ -> table instanceof RawHandle),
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
        return sourceScan(table)
                .map(scan -> super.getTableStatistics(session, scan))
                .orElse(TableStatistics.empty());
    }

    @Override
    public boolean allowSplittingReadIntoMultipleSubQueries(ConnectorSession session, ConnectorTableHandle table) {
        return sourceScan(table)
                .map(scan -> super.allowSplittingReadIntoMultipleSubQueries(session, scan))
                .orElse(false);
    }

    @Override
    public Optional<ConnectorTableHandle> applyPartitioning(
            ConnectorSession session,
            ConnectorTableHandle table,
            Optional<ConnectorPartitioningHandle> partitioning,
            List<ColumnHandle> columns) {
        if (table instanceof RemainderHandle) {
            return Optional.empty();
        }
        return sourceScan(table)
                .flatMap(scan -> super.applyPartitioning(session, scan, partitioning, columns))
                .map(scan -> table instanceof RawHandle raw ? raw.withScan(scan) : scan);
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
        return pushdown(session)
                .applyJoin(
                        type,
                        new Pushdown.JoinSide(left, leftAssignments),
                        new Pushdown.JoinSide(right, rightAssignments),
                        condition);
    }

    @Override
    public Optional<AggregationApplicationResult<ConnectorTableHandle>> applyAggregation(
            ConnectorSession session,
            ConnectorTableHandle table,
            List<AggregateFunction> aggregates,
            Map<String, ColumnHandle> assignments,
            List<List<ColumnHandle>> groupingSets) {
        return groupingSets.size() == 1
                ? pushdown(session).applyAggregation(table, aggregates, assignments, groupingSets.getFirst())
                : Optional.empty();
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
        services.pushdowns().validateScan(session, query(session), table);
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
        // This is the first call that shows a statement to be a DELETE, an UPDATE or a MERGE.
        markWritten();
        query(session).leaveToSource();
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
        query(session).leaveToSource();
        return super.getTableHandleForExecute(session, accessControl, table, procedure, properties, retryMode);
    }

    @Override
    public ConnectorAnalyzeMetadata getStatisticsCollectionMetadata(
            ConnectorSession session, ConnectorTableHandle table, Map<String, Object> properties) {
        query(session).leaveToSource();
        return super.getStatisticsCollectionMetadata(session, table, properties);
    }
}
