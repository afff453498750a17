package io.trinokylin.planner;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import io.airlift.slice.Slice;
import io.trino.spi.connector.AggregateFunction;
import io.trino.spi.connector.AggregationApplicationResult;
import io.trino.spi.connector.Assignment;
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
import io.trino.spi.expression.Constant;
import io.trino.spi.expression.Variable;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.session.PropertyMetadata;
import io.trino.spi.transaction.IsolationLevel;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.RealType;
import io.trino.spi.type.Type;
import io.trinokylin.offer.Functions;
import io.trinokylin.offer.Offer;
import io.trinokylin.offer.Protocol;
import io.trinokylin.offer.Reply;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;

/** A connector that takes every offer on its tables fact and lookup, and replies as a test tells it to. */
final class ScriptedConnector implements ConnectorFactory, Connector, ConnectorMetadata {
    private static final Map<String, Map<String, Type>> TABLES = Map.of(
            "fact",
                    ImmutableMap.of(
                            "k",
                            BIGINT,
                            "g",
                            VARCHAR,
                            "v",
                            BIGINT,
                            "d",
                            DOUBLE,
                            "r",
                            RealType.REAL,
                            "p",
                            DecimalType.createDecimalType(9, 2)),
            "lookup", ImmutableMap.of("name", VARCHAR, "id", BIGINT),
            "other", ImmutableMap.of("oid", BIGINT, "w", BIGINT));

    record Table(String name, String role, Set<ColumnHandle> columns, int dictionaries)
            implements ConnectorTableHandle {
        Table(String name, String role, Set<ColumnHandle> columns) {
            this(name, role, columns, 0);
        }

        Table(String name, String role) {
            this(name, role, Set.of());
        }
    }

    /** The number of the scan that stands for a dictionary. */
    static final int DICTIONARY = 9;

    record Column(String name, Type type) implements ColumnHandle {}

    private enum Transaction implements ConnectorTransactionHandle {
        INSTANCE
    }

    final List<String> declined = new ArrayList<>();
    BiFunction<Offer, String, Reply> replies = (_, _) -> new Reply.Answer(false, List.of(), List.of());
    private final int version;

    ScriptedConnector(int version) {
        this.version = version;
    }

    private static Offer offer(ConnectorSession session) {
        return Offer.parse(String.valueOf(session.getProperty(Protocol.OFFER_PROPERTY, String.class)))
                .orElse(new Offer.None());
    }

    @Override
    public String getName() {
        return "scripted_" + version;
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
        return List.of(
                PropertyMetadata.stringProperty(Protocol.OFFER_PROPERTY, "Of the protocol", null, true),
                PropertyMetadata.integerProperty(Protocol.VERSION_PROPERTY, "Of the protocol", version, true));
    }

    @Override
    public ConnectorTableHandle getTableHandle(
            ConnectorSession session,
            SchemaTableName name,
            Optional<ConnectorTableVersion> start,
            Optional<ConnectorTableVersion> end) {
        return new Table(name.getTableName(), "");
    }

    @Override
    public ConnectorTableMetadata getTableMetadata(ConnectorSession session, ConnectorTableHandle table) {
        return new ConnectorTableMetadata(
                new SchemaTableName("s", "t"),
                getColumnHandles(session, table).values().stream()
                        .map(column -> getColumnMetadata(session, table, column))
                        .toList());
    }

    @Override
    public Map<String, ColumnHandle> getColumnHandles(ConnectorSession session, ConnectorTableHandle table) {
        Map<String, Type> own = TABLES.get(((Table) table).name());
        return own == null || ((Table) table).role().equals("offered")
                ? Maps.uniqueIndex(((Table) table).columns(), Object::toString)
                : Maps.transformEntries(own, Column::new);
    }

    @Override
    public ColumnMetadata getColumnMetadata(ConnectorSession session, ConnectorTableHandle table, ColumnHandle column) {
        return new ColumnMetadata(((Column) column).name(), ((Column) column).type());
    }

    @Override
    public Optional<ProjectionApplicationResult<ConnectorTableHandle>> applyProjection(
            ConnectorSession session,
            ConnectorTableHandle handle,
            List<ConnectorExpression> projections,
            Map<String, ColumnHandle> columns) {
        Table table = (Table) handle;
        if (offer(session) instanceof Offer.Declined notice) {
            declined.add(notice.reason());
            return Optional.empty();
        }
        if (offer(session) instanceof Offer.None
                || (offer(session) instanceof Offer.Fact && !table.name().equals("fact"))
                || table.name().equals("other")
                || !Set.of("", "offered").contains(table.role())) {
            return Optional.empty();
        }
        List<Assignment> outputs = Streams.mapWithIndex(
                        projections.stream(),
                        (projection, index) -> new Assignment(
                                "c" + index,
                                new Column(
                                        projection instanceof Constant constant
                                                        && constant.getValue() instanceof Slice text
                                                ? text.toStringUtf8()
                                                : projection.toString(),
                                        projection.getType()),
                                projection.getType()))
                .toList();
        return Optional.of(new ProjectionApplicationResult<>(
                new Table(
                        table.name(),
                        "offered",
                        outputs.stream().map(Assignment::getColumn).collect(toSet())),
                variables(outputs),
                outputs,
                false));
    }

    private static List<ConnectorExpression> variables(List<Assignment> outputs) {
        return outputs.stream()
                .<ConnectorExpression>map(output -> new Variable(output.getVariable(), output.getType()))
                .toList();
    }

    @Override
    public Optional<ConstraintApplicationResult<ConnectorTableHandle>> applyFilter(
            ConnectorSession session, ConnectorTableHandle handle, Constraint constraint) {
        Table table = (Table) handle;
        if (offer(session).equals(new Offer.Fetch(DICTIONARY))) {
            return Optional.of(new ConstraintApplicationResult<>(
                    new Table("lookup", "dictionary"), TupleDomain.all(), Constant.TRUE, false));
        }
        if (offer(session) instanceof Offer.Fetch fetch && table.name().equals("fact")) {
            return Optional.of(new ConstraintApplicationResult<>(
                    new Table("fact", "remainder" + fetch.scan()),
                    TupleDomain.withColumnDomains(Map.of(new Column("k", BIGINT), Domain.singleValue(BIGINT, 7L))),
                    Constant.TRUE,
                    false));
        }
        return table.role().equals("offered")
                ? Optional.of(new ConstraintApplicationResult<>(table, TupleDomain.all(), Constant.TRUE, false))
                : Optional.empty();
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
        return ((Table) left).role().equals("offered")
                ? Optional.of(new JoinApplicationResult<>(
                        new Table(
                                ((Table) left).name() + "+" + ((Table) right).name(),
                                "offered",
                                Set.copyOf(Sets.union(
                                        Set.copyOf(leftColumns.values()), Set.copyOf(rightColumns.values())))),
                        Maps.toMap(leftColumns.values(), column -> column),
                        Maps.toMap(rightColumns.values(), column -> column),
                        false))
                : Optional.empty();
    }

    @Override
    public Optional<AggregationApplicationResult<ConnectorTableHandle>> applyAggregation(
            ConnectorSession session,
            ConnectorTableHandle handle,
            List<AggregateFunction> calls,
            Map<String, ColumnHandle> columns,
            List<List<ColumnHandle>> keys) {
        List<Assignment> outputs = Streams.mapWithIndex(
                        calls.stream(),
                        (call, index) -> new Assignment(
                                "a" + index, new Column("a" + index, call.getOutputType()), call.getOutputType()))
                .toList();
        String role = "%s by %d"
                .formatted(
                        calls.stream().map(AggregateFunction::getFunctionName).toList(),
                        keys.getFirst().size());
        return ((Table) handle).role().equals("offered")
                ? Optional.of(new AggregationApplicationResult<>(
                        new Table(((Table) handle).name(), role, Set.of(), (int) calls.stream()
                                .filter(call -> call.getFunctionName().equals(Functions.SKETCH)
                                        && call.getArguments()
                                                .getFirst()
                                                .getType()
                                                .equals(VARCHAR)
                                        && ((Column) columns.get(((Variable) call.getArguments()
                                                                .get(1))
                                                        .getName()))
                                                .name()
                                                .contains("count"))
                                .count()),
                        variables(outputs),
                        outputs,
                        Map.of(),
                        false))
                : Optional.empty();
    }

    @Override
    public Optional<Object> getInfo(ConnectorSession session, ConnectorTableHandle table) {
        if (offer(session) instanceof Offer.None) {
            return Optional.empty();
        }
        Reply reply = replies.apply(offer(session), ((Table) table).name());
        return Optional.of((reply instanceof Reply.Answer answer
                        ? new Reply.Answer(
                                answer.singleSplit(),
                                answer.remainder(),
                                Collections.nCopies(((Table) table).dictionaries(), DICTIONARY))
                        : reply)
                .encode());
    }
}
