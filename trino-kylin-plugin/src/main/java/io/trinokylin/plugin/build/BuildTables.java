package io.trinokylin.plugin.build;

import com.google.inject.Inject;
import io.airlift.slice.Slice;
import io.trino.spi.NodeManager;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.type.TypeId;
import io.trino.spi.type.TypeManager;
import io.trinokylin.plugin.base.KylinErrorCode;
import io.trinokylin.plugin.base.TableNames;
import io.trinokylin.plugin.catalog.CubeCatalog;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.measure.Accumulators;
import io.trinokylin.plugin.query.ExprColumn;
import io.trinokylin.plugin.query.StarHandle;
import io.trinokylin.plugin.query.StarQuery;
import io.trinokylin.plugin.source.Source;
import io.trinokylin.store.model.StoredColumn;
import io.trinokylin.store.model.StoredState;
import io.trinokylin.store.model.TableName;
import io.trinokylin.store.task.Task;
import io.trinokylin.store.task.Written;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Gives a statement the tables of its {@link Task}. For any other statement they do not exist. */
public final class BuildTables {
    private final CubeCatalog catalog;

    private final Accumulators accumulators;
    private final CuboidSink.Factory sinks;
    private final TypeManager types;
    private final NodeManager nodes;

    @Inject
    public BuildTables(
            CubeCatalog catalog,
            Accumulators accumulators,
            CuboidSink.Factory sinks,
            TypeManager types,
            NodeManager nodes) {
        this.nodes = nodes;
        this.catalog = catalog;

        this.accumulators = accumulators;
        this.sinks = sinks;
        this.types = types;
    }

    public static boolean owns(SchemaTableName name) {
        return name.getSchemaName().equals(Task.SCHEMA);
    }

    static SchemaTableName name(String table) {
        return new SchemaTableName(Task.SCHEMA, table);
    }

    public static boolean isTask(ConnectorSession session) {
        return token(session).isPresent();
    }

    private static Optional<String> token(ConnectorSession session) {
        return Optional.ofNullable(session.getIdentity().getExtraCredentials().get(Task.CREDENTIAL));
    }

    Optional<Task> task(ConnectorSession session) {
        return token(session)
                .map(
                        token -> catalog.withStore(store ->
                                        store.info().flatMap(_ -> store.tasks().find(token)))
                                .orElseThrow(
                                        () -> new TrinoException(
                                                KylinErrorCode.KYLIN_UNKNOWN_TASK,
                                                "The server's catalog does not know this builder's task. It uses another store than the builder does: compare their kylin.metadata.url")));
    }

    public Optional<ConnectorTableHandle> table(ConnectorSession session, SchemaTableName name) {
        return task(session).flatMap(task -> switch (name.getTableName()) {
            case Task.CAPTURE ->
                Optional.of(new StarHandle(
                        StarQuery.of(
                                new TableName(Task.SCHEMA, Task.CAPTURE),
                                new InputHandle(Task.CAPTURE, List.of(), List.of())),
                        List.copyOf(columns(task.columns(), List.of()))));
            case Task.OUTPUT ->
                task.output()
                        .map(output -> new OutputHandle(
                                output,
                                columns(
                                        output.columns(),
                                        output.takesStates()
                                                ? output.targets().getFirst().states()
                                                : List.of()),
                                Math.max(1, nodes.getWorkerNodes().size())));
            default ->
                Optional.ofNullable(task.inputs().get(name.getTableName()))
                        .map(input -> new InputHandle(
                                name.getTableName(),
                                Stream.concat(
                                                columns(input.dimensions(), input.states()).stream(),
                                                Stream.of(InputHandle.ROW))
                                        .toList(),
                                input.files()));
        });
    }

    private List<ExprColumn> columns(List<StoredColumn> plain, List<StoredState> states) {
        return Stream.concat(
                        plain.stream()
                                .map(column -> Expr.Field.stored(column.id(), types.getType(TypeId.of(column.type())))),
                        states.stream().flatMap(state -> accumulators.columns(state).stream()))
                .map(ExprColumn::new)
                .toList();
    }

    public Optional<SystemTable> systemTable(Source source, SchemaTableName name) {
        ConnectorSession session = source.session();
        return task(session).flatMap(task -> switch (name.getTableName()) {
            case Task.VIEW ->
                task.source()
                        .map(table -> SourceTables.view(source.metadata().getView(session, TableNames.toTrino(table))));
            case Task.RESTRICTIONS ->
                task.source().map(table -> SourceTables.restrictions(table, task.columns(), types));
            case Task.LAYOUT -> task.source().map(table -> SourceTables.columns(source, source.scan(table)));
            case Task.PARTITIONS ->
                task.source().map(table -> SourceTables.partitions(source.table(source.scan(table))));
            case Task.FILES ->
                task.source()
                        .map(table -> SourceTables.files(
                                source,
                                source.table(source.scan(table)),
                                task.pinOf(table).map(Task.Pin::partitions)));
            case Task.INSPECTION ->
                Optional.of(Inspection.of(
                        sinks.reader(),
                        sinks.storages().open(session),
                        task.dataFiles().toList()));
            default -> Optional.empty();
        });
    }

    /** Returns the files of a table that the statement's task has pinned, if it has. */
    public Optional<Task.Pin> pinOf(ConnectorSession session, TableName table) {
        return task(session).flatMap(task -> task.pinOf(table));
    }

    /**
     * Tells the builder what an insert wrote. Only the files of task attempts that succeeded are among the fragments.
     */
    public void finish(ConnectorSession session, OutputHandle output, Collection<Slice> fragments) {
        Written written = fragments.stream().map(CuboidSink::decode).reduce(sinks.nothing(output), Written::plus);
        catalog.withStore(store -> {
            store.tasks().report(token(session).orElseThrow(), written);
            return written;
        });
    }
}
