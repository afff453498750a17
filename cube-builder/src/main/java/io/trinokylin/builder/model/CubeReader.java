package io.trinokylin.builder.model;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import io.trinokylin.builder.settings.Setting;
import io.trinokylin.builder.settings.Settings;
import io.trinokylin.builder.yaml.YamlValue;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.measure.MeasureFunction;
import io.trinokylin.store.model.Column;
import io.trinokylin.store.model.Cube;
import io.trinokylin.store.model.Cuboid;
import io.trinokylin.store.model.Measure;
import io.trinokylin.store.model.NamedExpression;
import io.trinokylin.store.model.RefreshPolicy;
import io.trinokylin.store.time.Interval;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads one cube. */
final class CubeReader {
    private static final int MAX_COLUMNS = 1000;

    private final Scope scope;
    private final Settings settings;
    private final boolean partitioned;

    CubeReader(Scope scope, Settings settings, boolean partitioned) {
        this.scope = scope;
        this.settings = settings;
        this.partitioned = partitioned;
    }

    Optional<Cube> read(YamlValue item) {
        Function<String, YamlValue> field = item.fields(
                "name",
                "description",
                "dimensions",
                "derived",
                "extended",
                "measures",
                "table_indexes",
                "base_table_index",
                "shard_by",
                "aggregation_groups",
                "cuboids",
                "base_cuboid",
                "mandatory_only",
                "dimension_cap",
                "sort_order",
                "grace_period",
                "auto_merge",
                "volatile_range",
                "retention",
                "hold_offline",
                "settings");
        Optional<String> name = field.apply("name").required("sales").as(Names::plain);
        List<YamlValue> dimensionItems = field.apply("dimensions").items();
        Map<String, YamlValue> measureItems = field.apply("measures").entries();
        if (dimensionItems.isEmpty() || dimensionItems.size() + measureItems.size() > MAX_COLUMNS) {
            field.apply("dimensions")
                    .problem(
                            "A cube needs a line like 'dimensions: [region, day]', and can have at most %d dimensions and measures"
                                    .formatted(MAX_COLUMNS));
            return Optional.empty();
        }
        Dimensions dimensions = new Dimensions(scope, dimensionItems);
        List<Column> derived = field.apply("derived").items().stream()
                .flatMap(entry -> Scope.read(entry, this::derived).stream())
                .distinct()
                .toList();
        Map<String, Cube.Note> notes = new TreeMap<>(dimensions.notes());
        List<Measure> measures = new ArrayList<>();
        measureItems.forEach((key, value) -> {
            Optional<Function<String, YamlValue>> described = value.mapping()
                    ? Optional.of(value.fields("expression", "display_name", "note"))
                    : Optional.empty();
            described.ifPresent(parts -> notes.put(key, Dimensions.note(parts)));
            new MeasureReader(scope)
                    .read(key, described.map(parts -> parts.apply("expression")).orElse(value))
                    .ifPresent(measures::add);
        });
        Map<String, String> extended = new TreeMap<>();
        field.apply("extended")
                .entries()
                .forEach((column, host) -> Scope.read(host.required("store_id"), text -> {
                            String id = dimensions.carry(column);
                            if (dimensions.ids().contains(id)) {
                                throw new BadInputException(
                                        "%s is a dimension already. Keep it in one place".formatted(column));
                            }
                            return Map.entry(id, dimensions.id(text));
                        })
                        .ifPresent(entry -> extended.put(entry.getKey(), entry.getValue())));
        Map<String, String> overrides = new TreeMap<>();
        field.apply("settings")
                .entries()
                .forEach((key, value) -> value.attempt(() -> Setting.named(key)
                                .check(value.items().stream()
                                        .flatMap(part -> part.text().stream())
                                        .collect(joining(","))))
                        .ifPresent(text -> overrides.put(key, text)));
        List<Cuboid> lattice = new LatticeReader(dimensions)
                .read(item, field, settings.with(overrides).get(Setting.MAX_CUBOIDS));
        Optional<String> shard = Scope.read(field.apply("shard_by"), dimensions::carry);
        // A top-N of everything is exact only from one list of everything.
        Stream<Cuboid> total = Stream.of(Cuboid.of(List.of()))
                .filter(_ -> measures.stream().anyMatch(measure -> measure.function() == MeasureFunction.TOP_N));
        List<Cuboid> cuboids = Streams.concat(
                        lattice.stream().map(cuboid -> extend(cuboid, extended)),
                        total,
                        tableIndexes(field, dimensions, measures))
                .map(cuboid -> new Cuboid(
                        Stream.concat(
                                        shard.filter(cuboid.dimensions()::contains).stream(),
                                        cuboid.dimensions().stream())
                                .distinct()
                                .toList(),
                        cuboid.index()))
                .collect(toImmutableMap(Cuboid::id, cuboid -> cuboid, (first, _) -> first))
                .values()
                .asList();
        if (!lattice.isEmpty()
                && shard.isPresent()
                && cuboids.stream().noneMatch(cuboid -> cuboid.dimensions().contains(shard.get()))) {
            field.apply("shard_by").problem("No cuboid or table index has this column. Name a dimension");
        }
        RefreshPolicy refresh = refreshPolicy(field);
        String description = field.apply("description").text().orElse("");
        return name.map(known -> new Cube(
                known, description, dimensions.all(), extended, derived, measures, notes, cuboids, refresh, overrides));
    }

    /** An extended column goes wherever its host does, and adds no row there. */
    private static Cuboid extend(Cuboid cuboid, Map<String, String> extended) {
        return Cuboid.of(Stream.concat(
                        cuboid.dimensions().stream(),
                        Maps.filterValues(extended, cuboid.dimensions()::contains).keySet().stream())
                .toList());
    }

    private static Stream<Cuboid> tableIndexes(
            Function<String, YamlValue> field, Dimensions dimensions, List<Measure> measures) {
        List<List<String>> indexes = new ArrayList<>();
        if (field.apply("base_table_index").flag(false)) {
            measures.stream()
                    .flatMap(measure -> measure.arguments().stream())
                    .flatMap(argument -> argument.columns().stream())
                    .forEach(column -> dimensions.carry(new NamedExpression(column.name(), column.expression())));
            indexes.add(dimensions.all().stream()
                    .map(column -> column.expression().id())
                    .toList());
        }
        for (YamlValue index : LatticeReader.lists(field.apply("table_indexes"))) {
            indexes.add(index.items().stream()
                    .flatMap(column -> Scope.read(column, dimensions::carry).stream())
                    .toList());
        }
        return indexes.stream().filter(columns -> !columns.isEmpty()).map(columns -> new Cuboid(columns, true));
    }

    private Column derived(String name) {
        Column column = scope.column(name);
        if (column.ofFact()) {
            throw new BadInputException(
                    "%s is in the fact table, so no lookup can give it. Move it to dimensions".formatted(name));
        }
        scope.derivable(column);
        return column;
    }

    private RefreshPolicy refreshPolicy(Function<String, YamlValue> field) {
        for (String key : List.of("auto_merge", "volatile_range", "retention")) {
            if (!partitioned && field.apply(key).present()) {
                field.apply(key)
                        .problem("%s needs segments by time. Give the model a partition column, or leave it out"
                                .formatted(key));
            }
        }
        Function<String, Optional<Interval>> length = key -> field.apply(key)
                .as(text -> Interval.parse(text.equals("0") ? "0s" : text))
                .filter(interval -> interval.amount() > 0);
        return new RefreshPolicy(
                length.apply("grace_period"),
                field.apply("auto_merge").items().stream()
                        .flatMap(threshold -> threshold.as(Interval::parsePositive).stream())
                        .toList(),
                length.apply("volatile_range"),
                length.apply("retention"),
                field.apply("hold_offline").flag(false));
    }
}
