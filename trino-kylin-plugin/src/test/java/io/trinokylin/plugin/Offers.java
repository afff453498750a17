package io.trinokylin.plugin;

import static io.trino.spi.type.BigintType.BIGINT;

import com.google.common.collect.Maps;
import io.trino.Session;
import io.trino.execution.querystats.PlanOptimizersStatsCollector;
import io.trino.execution.warnings.WarningCollector;
import io.trino.spi.connector.AggregateFunction;
import io.trino.spi.connector.AggregationApplicationResult;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorContext;
import io.trino.spi.connector.ConnectorFactory;
import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.ConnectorTableVersion;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.ConstraintApplicationResult;
import io.trino.spi.connector.JoinApplicationResult;
import io.trino.spi.connector.JoinStatistics;
import io.trino.spi.connector.JoinType;
import io.trino.spi.connector.ProjectionApplicationResult;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.predicate.NullableValue;
import io.trino.spi.session.PropertyMetadata;
import io.trino.spi.transaction.IsolationLevel;
import io.trino.spi.type.TimeZoneKey;
import io.trino.spi.type.TypeManager;
import io.trino.sql.planner.LogicalPlanner;
import io.trino.sql.planner.optimizations.PlanOptimizer;
import io.trino.testing.PlanTester;
import io.trino.testing.TestingSession;
import io.trinokylin.offer.Offer;
import io.trinokylin.offer.Reply;
import io.trinokylin.planner.OfferingOptimizer;
import io.trinokylin.plugin.base.KylinSessionProperties;
import io.trinokylin.plugin.base.TableNames;
import io.trinokylin.plugin.buckets.Evaluation;
import io.trinokylin.plugin.pushdown.Pushdown;
import io.trinokylin.plugin.pushdown.StarPushdown;
import io.trinokylin.plugin.query.Aggregation;
import io.trinokylin.plugin.query.ResultShape;
import io.trinokylin.plugin.query.StarHandle;
import io.trinokylin.plugin.query.StarQuery;
import io.trinokylin.plugin.scan.Evaluator;
import io.trinokylin.plugin.source.Source;
import io.trinokylin.store.model.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Turns SQL on the {@link FakeSource} into what the add-on offers, with Trino's planner in this process. */
public final class Offers implements ConnectorFactory, Connector, ConnectorMetadata {
    public static final PlanTester TRINO = PlanTester.create(TestingSession.testSessionBuilder()
            .setCatalog("c")
            .setSchema("s")
            .setTimeZoneKey(TimeZoneKey.UTC_KEY)
            .build());
    public static final TypeManager TYPES = TRINO.getPlannerContext().getTypeManager();
    private static final Offers CONNECTOR = new Offers();

    static {
        TRINO.installPlugin(new KylinPlugin());
        TRINO.createCatalog("c", CONNECTOR, Map.of());
    }

    public record Offered(StarQuery query, Aggregation aggregation) {}

    private enum Transaction implements ConnectorTransactionHandle {
        INSTANCE
    }

    private final FakeSource source = new FakeSource();
    private final List<Offered> offered = new ArrayList<>();

    private Offers() {}

    /** Returns the first offer for a query. */
    public static Offered of(String sql) {
        CONNECTOR.offered.clear();
        PlanOptimizer optimizer = new OfferingOptimizer(
                TRINO.getPlannerContext(),
                TRINO.getDefaultSession().getSessionPropertyManager(),
                TRINO.getPlanOptimizers(true));
        TRINO.inTransaction(session -> TRINO.createPlan(
                session,
                sql,
                List.of(optimizer),
                LogicalPlanner.Stage.OPTIMIZED,
                WarningCollector.NOOP,
                PlanOptimizersStatsCollector.createPlanOptimizersStatsCollector()));
        return CONNECTOR.offered.getFirst();
    }

    /** Returns Trino's own evaluation, in a session with a time zone. */
    public static Evaluation evaluation(String zone) {
        Evaluator.Factory evaluators = new Evaluator.Factory(TRINO.getExpressionEvaluator(), null, null, null);
        ConnectorSession session = Session.builder(TRINO.getDefaultSession())
                .setTimeZoneKey(TimeZoneKey.getTimeZoneKey(zone))
                .build()
                .toConnectorSession();
        return expression -> {
            Function<NullableValue, Optional<NullableValue>> interpreter = evaluators.interpreter(session, expression);
            return column -> {
                Optional<NullableValue> result = interpreter.apply(expression
                        .fields()
                        .findFirst()
                        .map(field -> new NullableValue(field.type(), column))
                        .orElse(NullableValue.asNull(BIGINT)));
                return result.isEmpty() ? Evaluation.FAILED : result.get().getValue();
            };
        };
    }

    private Pushdown pushdown(ConnectorSession session) {
        if (!KylinSessionProperties.offer(session).flatMap(Offer::parse).equals(Optional.of(new Offer.Groups()))) {
            return new Pushdown() {};
        }
        return new StarPushdown(new Source(source, Transaction.INSTANCE, session), ResultShape.GROUPS) {
            @Override
            protected boolean wants(TableName table) {
                return true;
            }

            @Override
            protected ConnectorTableHandle accept(StarQuery query, Aggregation aggregation) {
                offered.add(new Offered(query, aggregation));
                return new StarHandle(query, List.of());
            }
        };
    }

    @Override
    public String getName() {
        return "offers";
    }

    @Override
    public Connector create(String catalog, Map<String, String> config, ConnectorContext context) {
        return this;
    }

    @Override
    public void shutdown() {}

    @Override
    public ConnectorTransactionHandle beginTransaction(IsolationLevel level, boolean readOnly, boolean autoCommit) {
        return Transaction.INSTANCE;
    }

    @Override
    public ConnectorMetadata getMetadata(ConnectorSession session, ConnectorTransactionHandle transaction) {
        return this;
    }

    @Override
    public List<PropertyMetadata<?>> getSessionProperties() {
        return new KylinSessionProperties().getSessionProperties();
    }

    @Override
    public ConnectorTableHandle getTableHandle(
            ConnectorSession session,
            SchemaTableName name,
            Optional<ConnectorTableVersion> start,
            Optional<ConnectorTableVersion> end) {
        return new FakeSource.Scan(name.getTableName(), null);
    }

    @Override
    public ConnectorTableMetadata getTableMetadata(ConnectorSession session, ConnectorTableHandle table) {
        return new ConnectorTableMetadata(
                TableNames.toTrino(source.name(table)),
                source.columns(table).values().stream().map(source::describe).toList());
    }

    @Override
    public Map<String, ColumnHandle> getColumnHandles(ConnectorSession session, ConnectorTableHandle table) {
        return table instanceof StarHandle star
                ? Maps.uniqueIndex(
                        star.columns(), column -> "c" + star.columns().indexOf(column))
                : source.columns(table);
    }

    @Override
    public ColumnMetadata getColumnMetadata(ConnectorSession session, ConnectorTableHandle table, ColumnHandle column) {
        return source.describe(column);
    }

    @Override
    public Optional<Object> getInfo(ConnectorSession session, ConnectorTableHandle table) {
        return Optional.of(new Reply.Refusal(false, "only recorded").encode());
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
            Map<String, ColumnHandle> columns) {
        return pushdown(session).applyProjection(table, projections, columns);
    }

    @Override
    public Optional<JoinApplicationResult<ConnectorTableHandle>> applyJoin(
            ConnectorSession session,
            JoinType type,
            ConnectorTableHandle left,
            ConnectorTableHandle right,
            ConnectorExpression condition,
            Map<String, ColumnHandle> leftColumns,
            Map<String, ColumnHandle> rightColumns,
            JoinStatistics statistics) {
        return pushdown(session)
                .applyJoin(
                        type,
                        new Pushdown.JoinSide(left, leftColumns),
                        new Pushdown.JoinSide(right, rightColumns),
                        condition);
    }

    @Override
    public Optional<AggregationApplicationResult<ConnectorTableHandle>> applyAggregation(
            ConnectorSession session,
            ConnectorTableHandle table,
            List<AggregateFunction> calls,
            Map<String, ColumnHandle> columns,
            List<List<ColumnHandle>> keys) {
        return pushdown(session).applyAggregation(table, calls, columns, keys.getFirst());
    }
}
