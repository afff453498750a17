package io.trinokylin.plugin.connector;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterators;
import com.google.common.collect.Maps;
import io.trino.plugin.base.classloader.ClassLoaderSafeConnectorMetadata;
import io.trino.plugin.base.classloader.ClassLoaderSafeIterator;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.RelationColumnsMetadata;
import io.trino.spi.connector.RelationCommentMetadata;
import io.trino.spi.connector.RelationType;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.security.TrinoPrincipal;
import io.trinokylin.plugin.build.BuildTables;
import io.trinokylin.plugin.source.Source;
import io.trinokylin.plugin.system.ModelViews;
import io.trinokylin.plugin.system.SystemTables;
import io.trinokylin.store.task.Task;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The source's metadata, with the models' views added to what it lists. */
abstract class ViewListingMetadata extends ClassLoaderSafeConnectorMetadata {
    private final ModelViews views;

    ViewListingMetadata(ConnectorMetadata source, ModelViews views) {
        super(source, ViewListingMetadata.class.getClassLoader());
        this.views = views;
    }

    abstract Source source(ConnectorSession session);

    @Override
    public boolean schemaExists(ConnectorSession session, String schema) {
        return schema.equals(ModelViews.SCHEMA)
                ? !views.names(Optional.of(schema)).isEmpty()
                : super.schemaExists(session, schema);
    }

    @Override
    public List<String> listSchemaNames(ConnectorSession session) {
        return concat(
                super.listSchemaNames(session),
                schemaExists(session, ModelViews.SCHEMA) ? List.of(ModelViews.SCHEMA) : List.of());
    }

    @Override
    public void createSchema(
            ConnectorSession session, String schema, Map<String, Object> properties, TrinoPrincipal owner) {
        if (Set.of(ModelViews.SCHEMA, SystemTables.SCHEMA, Task.SCHEMA).contains(schema)) {
            throw new TrinoException(NOT_SUPPORTED, "The schema name %s is reserved".formatted(schema));
        }
        super.createSchema(session, schema, properties, owner);
    }

    @Override
    public List<SchemaTableName> listTables(ConnectorSession session, Optional<String> schema) {
        return concat(super.listTables(session, schema), views.names(schema));
    }

    @Override
    public List<SchemaTableName> listViews(ConnectorSession session, Optional<String> schema) {
        return concat(super.listViews(session, schema), views.names(schema));
    }

    @Override
    public Map<SchemaTableName, RelationType> getRelationTypes(ConnectorSession session, Optional<String> schema) {
        return union(super.getRelationTypes(session, schema), Maps.toMap(views.names(schema), _ -> RelationType.VIEW));
    }

    @Override
    public Optional<ConnectorViewDefinition> getView(ConnectorSession session, SchemaTableName name) {
        // Access control lets everyone read these names, so they must never stand for something of the source's.
        if (BuildTables.owns(name) || SystemTables.owns(name)) {
            return Optional.empty();
        }
        return ModelViews.owns(name) ? views.find(source(session), name) : super.getView(session, name);
    }

    @Override
    public boolean isView(ConnectorSession session, SchemaTableName name) {
        return ModelViews.owns(name) ? getView(session, name).isPresent() : super.isView(session, name);
    }

    @Override
    public Map<String, Object> getViewProperties(ConnectorSession session, SchemaTableName name) {
        return ModelViews.owns(name) ? Map.of() : super.getViewProperties(session, name);
    }

    @Override
    public Map<SchemaTableName, ConnectorViewDefinition> getViews(ConnectorSession session, Optional<String> schema) {
        return union(super.getViews(session, schema), modelViews(session, schema, UnaryOperator.identity()));
    }

    @Override
    public ClassLoaderSafeIterator<RelationColumnsMetadata> streamRelationColumns(
            ConnectorSession session, Optional<String> schema, UnaryOperator<Set<SchemaTableName>> filter) {
        return concat(
                super.streamRelationColumns(session, schema, filter),
                modelViews(session, schema, filter).entrySet().stream()
                        .map(view -> RelationColumnsMetadata.forView(
                                view.getKey(), view.getValue().getColumns()))
                        .iterator());
    }

    @Override
    public ClassLoaderSafeIterator<RelationCommentMetadata> streamRelationComments(
            ConnectorSession session, Optional<String> schema, UnaryOperator<Set<SchemaTableName>> filter) {
        return concat(
                super.streamRelationComments(session, schema, filter),
                modelViews(session, schema, filter).entrySet().stream()
                        .map(view -> RelationCommentMetadata.forRelation(
                                view.getKey(), view.getValue().getComment()))
                        .iterator());
    }

    private Map<SchemaTableName, ConnectorViewDefinition> modelViews(
            ConnectorSession session, Optional<String> schema, UnaryOperator<Set<SchemaTableName>> filter) {
        Map<SchemaTableName, ConnectorViewDefinition> found = new LinkedHashMap<>();
        filter.apply(Set.copyOf(views.names(schema)))
                .forEach(name -> getView(session, name).ifPresent(view -> found.put(name, view)));
        return found;
    }

    private static <T> List<T> concat(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).distinct().toList();
    }

    private static <T> Map<SchemaTableName, T> union(Map<SchemaTableName, T> first, Map<SchemaTableName, T> second) {
        return ImmutableMap.<SchemaTableName, T>builder()
                .putAll(first)
                .putAll(second)
                .buildKeepingLast();
    }

    private static <T> ClassLoaderSafeIterator<T> concat(Iterator<T> first, Iterator<T> second) {
        return new ClassLoaderSafeIterator<>(
                Iterators.concat(first, second), ViewListingMetadata.class.getClassLoader());
    }
}
