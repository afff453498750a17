package io.trinokylin.builder.kylin;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import com.google.common.primitives.Ints;
import io.trinokylin.builder.lattice.AggregationGroup;
import io.trinokylin.builder.lattice.Lattice;
import io.trinokylin.builder.model.Names;
import io.trinokylin.builder.settings.Setting;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.model.Cuboid;
import io.trinokylin.store.time.Interval;
import io.trinokylin.store.time.Unit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Converts a cube_desc of Kylin 3 or 4. */
record CubeDesc(ModelDesc model, JsonNode json) {
    private static final String BASE_CUBOID = "kylin.engine.build-base-cuboid-enabled";
    private static final List<Unit> UNITS = List.of(Unit.DAY, Unit.HOUR, Unit.MINUTE, Unit.SECOND, Unit.MILLISECOND);

    Map<String, Object> keys() {
        String name = Json.required(json, "name");
        Json.list(json.path("dimensions"))
                .forEach(dimension -> Json.name(dimension.path("column"))
                        .ifPresent(column -> model.columns.declare(Json.required(dimension, "table"), column)));
        List<JsonNode> rowKey = Json.list(json.at("/rowkey/rowkey_columns"));
        List<String> dimensions = rowKey.stream().map(this::column).distinct().toList();
        if (dimensions.isEmpty()) {
            throw new BadInputException("'rowkey' has no columns");
        }
        Measures measures = new Measures(model, name, Json.list(json.path("measures")), dimensions);
        JsonNode properties = json.path("override_kylin_properties");
        Lattice lattice = lattice(dimensions, properties);

        Map<String, Object> keys = new LinkedHashMap<>();
        keys.put("name", Names.plainFrom(name));
        keys.put("description", Json.text(json.path("description")).orElse(""));
        keys.put("dimensions", dimensions);
        keys.put(
                "derived",
                Json.list(json.path("dimensions")).stream()
                        .flatMap(this::derived)
                        .filter(column -> !dimensions.contains(column))
                        .distinct()
                        .toList());
        keys.put("extended", measures.extended);
        keys.put("measures", measures.definitions);
        keys.put(
                "shard_by",
                rowKey.stream()
                        .filter(column -> column.path("isShardBy").asBoolean())
                        .map(this::column)
                        .filter(column -> Groups.cuboids(lattice).stream().anyMatch(cuboid -> cuboid.contains(column)))
                        .findFirst()
                        .orElse(""));
        keys.putAll(Groups.keys(lattice));
        if (model.isPartitioned()) {
            keys.put(
                    "auto_merge",
                    Json.list(json.path("auto_merge_time_ranges")).stream()
                            .map(CubeDesc::length)
                            .filter(length -> !length.isEmpty())
                            .toList());
            keys.put("volatile_range", length(json.path("volatile_range")));
            keys.put("retention", length(json.path("retention_range")));
        }
        Map<String, Object> settings = Groups.settings(lattice, properties);
        settings.put(
                Setting.NOTIFY_EMAILS.name(),
                Json.list(json.path("notify_list")).stream()
                        .map(JsonNode::asText)
                        .toList());
        settings.put(
                Setting.NOTIFY_ON.name(),
                Json.names(json.path("status_need_notify")).stream()
                        .map(status -> status.replace("succeed", "finished"))
                        .toList());
        keys.put("settings", Maps.filterValues(settings, value -> !value.equals(List.of())));

        Groups.noteOthers(model.notes, name, properties, BASE_CUBOID);
        if (!Json.list(json.path("null_string")).isEmpty()) {
            model.notes.lost("the null_string of " + name, "values are read as Hive reads them");
        }
        return keys;
    }

    private String column(JsonNode rowKeyColumn) {
        return model.columns.resolve(Json.required(rowKeyColumn, "column")).toString();
    }

    private Stream<String> derived(JsonNode dimension) {
        return Json.names(dimension.path("derived")).stream()
                .map(column -> model.columns
                        .resolve(
                                column.replaceFirst(":.*", ""),
                                List.of(model.columns.alias(Json.required(dimension, "table"))))
                        .toString());
    }

    /**
     * A cap counts columns here and units in a model file, and there is no black list, so either makes the cuboids
     * explicit.
     */
    private Lattice lattice(List<String> dimensions, JsonNode properties) {
        Function<JsonNode, List<String>> named = list -> Json.names(list).stream()
                .map(reference -> {
                    String column = model.columns.resolve(reference).toString();
                    if (!dimensions.contains(column)) {
                        throw new BadInputException(
                                "%s is in an aggregation group, but not in the row key".formatted(reference));
                    }
                    return column;
                })
                .distinct()
                .toList();
        boolean mandatoryOnly = properties.path(Groups.MANDATORY_ONLY).asBoolean(false);
        Set<Long> blackList = Json.list(json.path("cuboid_black_list")).stream()
                .map(JsonNode::asLong)
                .collect(toSet());
        List<Cuboid> explicit = Json.list(json.path("mandatory_dimension_set_list")).stream()
                .map(named)
                .filter(set -> !set.isEmpty())
                .map(set -> Cuboid.of(dimensions.stream().filter(set::contains).toList()))
                .collect(toCollection(ArrayList::new));
        List<AggregationGroup> groups = new ArrayList<>();
        for (AggregationGroup group : Groups.read(json.path("aggregation_groups"), named, 0)) {
            if (group.dimensionCap() == 0 && blackList.isEmpty()) {
                groups.add(group);
            } else {
                Groups.cuboids(new Lattice(dimensions, List.of(group), List.of(), false, mandatoryOnly)).stream()
                        .filter(cuboid -> (group.dimensionCap() == 0 || cuboid.size() <= group.dimensionCap())
                                && !blackList.contains(cuboid.stream()
                                        .mapToLong(column -> 1L << (dimensions.size() - 1 - dimensions.indexOf(column)))
                                        .sum()))
                        .forEach(cuboid -> explicit.add(Cuboid.of(cuboid)));
            }
        }
        return new Lattice(
                dimensions, groups, explicit, properties.path(BASE_CUBOID).asBoolean(true), mandatoryOnly);
    }

    private static String length(JsonNode millis) {
        Unit unit = UNITS.stream()
                .filter(candidate -> millis.asLong() % candidate.typicalLength().toMillis() == 0)
                .findFirst()
                .orElseThrow();
        return millis.asLong() <= 0
                ? ""
                : new Interval(
                                Ints.saturatedCast(
                                        millis.asLong() / unit.typicalLength().toMillis()),
                                unit,
                                false)
                        .toString();
    }
}
