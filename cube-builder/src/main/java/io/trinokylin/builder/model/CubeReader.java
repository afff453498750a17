package io.trinokylin.builder.model;

import static java.util.stream.Collectors.joining;

import io.trinokylin.store.BadInputException;
import io.trinokylin.store.measure.Measure;
import io.trinokylin.store.model.Column;
import io.trinokylin.store.model.Cube;
import io.trinokylin.store.model.Cuboid;
import io.trinokylin.store.model.RefreshPolicy;
import io.trinokylin.store.settings.Setting;
import io.trinokylin.store.settings.Settings;
import io.trinokylin.store.time.Interval;
import io.trinokylin.store.yaml.YamlValue;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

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
                "measures",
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
        List<Measure> measures = measureItems.entrySet().stream()
                .flatMap(entry -> new MeasureReader(scope).read(entry.getKey(), entry.getValue()).stream())
                .toList();
        Map<String, String> overrides = new TreeMap<>();
        field.apply("settings")
                .entries()
                .forEach((key, value) -> value.attempt(() -> Setting.named(key)
                                .check(value.items().stream()
                                        .flatMap(part -> part.text().stream())
                                        .collect(joining(","))))
                        .ifPresent(text -> overrides.put(key, text)));
        List<Cuboid> cuboids = new LatticeReader(dimensions)
                .read(item, field, settings.with(overrides).get(Setting.MAX_CUBOIDS));
        RefreshPolicy refresh = refreshPolicy(field);
        String description = field.apply("description").text().orElse("");
        return name.map(known ->
                new Cube(known, description, dimensions.all(), derived, measures, cuboids, refresh, overrides));
    }

    private Column derived(String name) {
        Column column = scope.column(name);
        if (column.ofFact()) {
            throw new BadInputException(
                    "%s is in the fact table, so no lookup can give it. Move it to dimensions".formatted(name));
        }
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
