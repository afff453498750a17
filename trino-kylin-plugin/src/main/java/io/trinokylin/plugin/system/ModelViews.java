package io.trinokylin.plugin.system;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.inject.Inject;
import io.trino.spi.catalog.CatalogName;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.ConnectorViewDefinition.ViewColumn;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.type.TypeId;
import io.trinokylin.plugin.base.TableNames;
import io.trinokylin.plugin.catalog.CubeCatalog;
import io.trinokylin.plugin.source.Source;
import io.trinokylin.store.Sql;
import io.trinokylin.store.db.SavedModel;
import io.trinokylin.store.model.Column;
import io.trinokylin.store.model.Cube;
import io.trinokylin.store.model.Join;
import io.trinokylin.store.model.Model;
import io.trinokylin.store.model.ModelExpression;
import io.trinokylin.store.model.TableName;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Each model as a view. It computes and widens fact columns below the joins, because Trino without the add-on pushes
 * down no aggregation that has an expression between it and a join.
 */
public final class ModelViews {
    public static final String SCHEMA = "kylin_models";

    private final CubeCatalog catalog;
    private final String catalogName;

    @Inject
    public ModelViews(CubeCatalog catalog, CatalogName catalogName) {
        this.catalog = catalog;
        this.catalogName = catalogName.toString();
    }

    public static boolean owns(SchemaTableName name) {
        return name.getSchemaName().equals(SCHEMA);
    }

    public boolean exists(SchemaTableName name) {
        return model(name).isPresent();
    }

    public List<SchemaTableName> names(Optional<String> schema) {
        return schema.orElse(SCHEMA).equals(SCHEMA)
                ? catalog.latest().models().stream()
                        .map(model -> new SchemaTableName(SCHEMA, model.viewName()))
                        .toList()
                : List.of();
    }

    /** Returns nothing if there is no such model, or if one of its tables is gone. */
    public Optional<ConnectorViewDefinition> find(Source source, SchemaTableName name) {
        return model(name).flatMap(model -> {
            Map<String, List<Column>> tables = new LinkedHashMap<>();
            tables.put(model.factAlias(), columns(source, model.fact(), model.factAlias(), ""));
            model.joins()
                    .forEach(join -> tables.put(join.alias(), columns(source, join.table(), join.alias(), join.id())));
            return tables.containsValue(List.of()) ? Optional.empty() : Optional.of(define(model, tables));
        });
    }

    /** Returns the tables that a model's view reads, and none for any other name. */
    public Set<SchemaTableName> tablesUnder(SchemaTableName name) {
        return model(name).stream()
                .flatMap(model -> model.tablesByAlias().values().stream())
                .map(TableNames::toTrino)
                .collect(toSet());
    }

    private Optional<Model> model(SchemaTableName name) {
        return owns(name)
                ? catalog.latest().models().stream()
                        .filter(saved -> saved.viewName().equals(name.getTableName()))
                        .findFirst()
                        .map(SavedModel::model)
                : Optional.empty();
    }

    private static List<Column> columns(Source source, TableName table, String alias, String origin) {
        return source.find(table).stream()
                .flatMap(scan -> source.format().columns(scan).values().stream())
                .map(source.format()::describe)
                .map(column -> new Column(
                        alias, column.getName(), column.getType().getTypeId().getId(), origin))
                .toList();
    }

    private ConnectorViewDefinition define(Model model, Map<String, List<Column>> tables) {
        Set<String> keys = model.joins().stream()
                .flatMap(join -> join.foreignKey().stream())
                .flatMap(key -> key.columns().stream())
                .map(Column::qualifiedName)
                .collect(toSet());
        Map<String, ModelExpression> outputs = new LinkedHashMap<>();
        tables.values().stream().flatMap(List::stream).forEach(column -> {
            String name = outputs.containsKey(column.name()) ? column.alias() + "_" + column.name() : column.name();
            outputs.put(outputs.containsKey(name) ? column.qualifiedName() : name, column.expression());
        });
        model.computedColumns().forEach(computed -> outputs.putIfAbsent(computed.name(), computed.expression()));
        for (Cube cube : model.cubes()) {
            cube.measures().stream()
                    .filter(measure -> !measure.arguments().isEmpty()
                            && measure.arguments().getFirst().asColumn().isEmpty())
                    .forEach(measure -> outputs.putIfAbsent(
                            measure.name(), measure.arguments().getFirst()));
        }

        List<ViewColumn> columns = new ArrayList<>();
        List<String> belowJoins = new ArrayList<>(List.of("*"));
        List<String> aboveJoins = new ArrayList<>();
        outputs.forEach((name, expression) -> {
            boolean ofFact = expression.columns().stream().allMatch(Column::ofFact);
            boolean widen = ofFact
                    && expression.type().matches("tinyint|smallint|integer")
                    && expression
                            .asColumn()
                            .filter(column -> keys.contains(column.qualifiedName()))
                            .isEmpty();
            String sql = widen ? "CAST(%s AS bigint)".formatted(expression.sql()) : expression.sql();
            if (ofFact) {
                String inner = "c" + columns.size();
                belowJoins.add(sql + " AS " + inner);
                sql = inner;
            }
            aboveJoins.add(sql + " AS " + Sql.identifier(name));
            columns.add(new ViewColumn(
                    name,
                    TypeId.of(widen ? "bigint" : expression.type()),
                    model.cubes().stream()
                            .map(cube -> cube.note(name).toString())
                            .filter(note -> !note.isEmpty())
                            .findFirst()));
        });

        StringBuilder sql = new StringBuilder("SELECT %s FROM (SELECT %s FROM %s)"
                .formatted(
                        String.join(", ", aboveJoins),
                        String.join(", ", belowJoins),
                        Column.select(requireNonNull(tables.get(model.factAlias())), model.fact())));
        for (Join join : model.joins()) {
            sql.append(" %s JOIN %s ON %s"
                    .formatted(join.kind(), join.select(requireNonNull(tables.get(join.alias()))), join.condition()));
        }
        model.filter().ifPresent(filter -> sql.append(" WHERE ").append(filter.sql()));
        return new ConnectorViewDefinition(
                sql.toString(),
                Optional.of(catalogName),
                Optional.empty(),
                columns,
                Optional.of(model.description()).filter(text -> !text.isEmpty()),
                Optional.empty(),
                true,
                List.of());
    }
}
