package io.trinokylin.builder.model;

import io.trino.sql.tree.Expression;
import io.trinokylin.builder.settings.Setting;
import io.trinokylin.builder.settings.Settings;
import io.trinokylin.builder.source.SourceCatalog;
import io.trinokylin.builder.yaml.Problems;
import io.trinokylin.builder.yaml.YamlValue;
import io.trinokylin.store.model.Cube;
import io.trinokylin.store.model.Model;
import io.trinokylin.store.model.NamedExpression;
import io.trinokylin.store.model.RowFilter;
import io.trinokylin.store.model.TimeAxis;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads a model file, and reports all that is wrong with it at once. */
public final class ModelReader {
    private static final int MAX_JOINS = 64;

    private final SourceCatalog catalog;
    private final Settings settings;
    private final Scope scope;

    private ModelReader(SourceCatalog catalog, Settings settings) {
        this.catalog = catalog;
        this.settings = settings;
        this.scope = new Scope(catalog);
    }

    /**
     * Returns the model in a file's text.
     *
     * @throws BadInputException with a line for each problem
     */
    public static Model read(String fileName, String text, SourceCatalog catalog, Settings settings) {
        Problems problems = new Problems(fileName);
        YamlValue file = YamlValue.parse(text, problems);
        if (!file.mapping()) {
            file.problem(
                    "This is not a model file. It should start with lines like 'model: sales' and 'fact: shop.sales'");
            throw problems.failure();
        }
        Optional<Model> model = new ModelReader(catalog, settings).read(file);
        problems.check();
        return model.orElseThrow();
    }

    private Optional<Model> read(YamlValue file) {
        Function<String, YamlValue> field = file.fields(
                "model", "description", "fact", "alias", "joins", "computed_columns", "filter", "partition", "cubes");
        Optional<String> name = field.apply("model").required("sales").as(Names::plain);
        JoinReader tables = new JoinReader(catalog, scope, settings.get(Setting.MAX_LOOKUP_ROWS));
        Optional<ViewExpander.Part> fact =
                tables.readFact(field.apply("fact").required("shop.sales"), field.apply("alias"));
        List<YamlValue> joinItems = field.apply("joins").items();
        if (tables.joins().size() + joinItems.size() > MAX_JOINS) {
            field.apply("joins").problem("A model can have at most %d joins".formatted(MAX_JOINS));
            return Optional.empty();
        }
        joinItems.forEach(tables::readJoin);
        List<NamedExpression> computed = computedColumns(field.apply("computed_columns"));
        List<Expression> predicates = Stream.concat(
                        tables.filters().stream(),
                        Scope.read(field.apply("filter"), sql -> scope.resolve(Scope.parse(sql))).stream())
                .toList();
        Optional<RowFilter> filter = predicates.isEmpty()
                ? Optional.empty()
                : field.apply(field.apply("filter").present() ? "filter" : "fact")
                        .attempt(() -> scope.filter(predicates));

        YamlValue partition = field.apply("partition");
        Optional<TimeAxis> time = partition.present()
                ? fact.flatMap(table ->
                        new PartitionReader(catalog, scope, table.table().name()).read(partition))
                : Optional.empty();

        Map<String, Cube> cubes = new LinkedHashMap<>();
        List<YamlValue> cubeItems = field.apply("cubes").items();
        if (cubeItems.isEmpty()) {
            field.apply("cubes")
                    .problem(
                            "The model has no cubes. Add 'cubes:' with an item like: - {name: sales, dimensions: [region]}");
        }
        for (YamlValue item : cubeItems) {
            new CubeReader(scope, settings, partition.present())
                    .read(item)
                    .filter(cube -> cubes.putIfAbsent(cube.name(), cube) != null)
                    .ifPresent(cube ->
                            item.problem("There is already a cube named %s. Rename one".formatted(cube.name())));
        }
        String description = field.apply("description").text().orElse("");
        return name.flatMap(known -> fact.map(table -> new Model(
                known,
                description,
                table.alias(),
                table.table().name(),
                List.copyOf(tables.joins()),
                computed,
                filter,
                time,
                tables.views(),
                List.copyOf(cubes.values()))));
    }

    /** Each may use those before it. */
    private List<NamedExpression> computedColumns(YamlValue section) {
        List<NamedExpression> computed = new ArrayList<>();
        section.entries().forEach((name, value) -> {
            if (scope.names().anyMatch(name::equals)) {
                value.problem("A table already has a column %s. Give the computed column another name".formatted(name));
                return;
            }
            scope.define(name, Scope.read(value.required("price * quantity"), sql -> {
                Expression expression = Scope.parse(sql);
                computed.add(new NamedExpression(name, scope.expression(expression)));
                return scope.resolve(expression);
            }));
        });
        return computed;
    }
}
