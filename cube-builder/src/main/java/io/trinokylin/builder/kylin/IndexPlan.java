package io.trinokylin.builder.kylin;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import io.trinokylin.builder.lattice.AggregationGroup;
import io.trinokylin.builder.lattice.Lattice;
import io.trinokylin.builder.model.Names;
import io.trinokylin.store.model.Cuboid;
import io.trinokylin.store.time.Interval;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Converts a Kylin 5 model's index_plan, with the columns and measures that its ids refer to, to one cube. */
final class IndexPlan {
    private static final long FIRST_TABLE_INDEX = 20_000_000_000L;
    private static final int FIRST_MEASURE = 100_000;
    private static final String OFFLINE = "kylin.model.offline";

    private final ModelDesc model;
    private final JsonNode json;
    private final Map<Integer, Columns.Ref> columns = new LinkedHashMap<>();

    IndexPlan(ModelDesc model, JsonNode json) {
        this.model = model;
        this.json = json;
        for (JsonNode column : Json.list(model.json.path("all_named_columns"))) {
            if (!status(column).equals("tomb")) {
                String reference = Json.required(column, "column");
                model.notes
                        .attempt("the column " + reference, () -> model.columns.resolve(reference))
                        .ifPresent(found -> columns.put(column.path("id").asInt(), found));
            }
        }
    }

    private static String status(JsonNode column) {
        return Json.name(column.path("status")).orElse("exist");
    }

    private Optional<ModelDesc.Lookup> lookup(Columns.Ref column) {
        return Optional.ofNullable(model.lookups.get(column.alias()));
    }

    /** Returns those of some ids that are columns which a build can store. */
    private List<String> named(List<JsonNode> ids) {
        return ids.stream()
                .flatMap(id -> Stream.ofNullable(id.asInt() < FIRST_MEASURE ? columns.get(id.asInt()) : null))
                .filter(column ->
                        lookup(column).filter(ModelDesc.Lookup::atQuery).isEmpty())
                .map(Columns.Ref::toString)
                .distinct()
                .toList();
    }

    private List<String> named(JsonNode ids) {
        return named(Json.list(ids));
    }

    /** An index is sorted as its first layout is. */
    private List<List<String>> indexes(boolean tables) {
        List<JsonNode> indexes = Json.list(json.path("indexes")).stream()
                .filter(index -> (index.path("id").asLong() >= FIRST_TABLE_INDEX) == tables)
                .toList();
        indexes.stream()
                .filter(index -> index.path("layouts").size() > 1)
                .forEach(index -> model.notes.lost(
                        "the further layouts of index " + index.path("id"), "a cuboid has one sort order"));
        return indexes.stream()
                .map(index -> named(
                        index.has("layouts") && !index.path("layouts").isEmpty()
                                ? index.at("/layouts/0/col_order")
                                : index.path("dimensions")))
                .filter(list -> !list.isEmpty())
                .toList();
    }

    Map<String, Object> keys() {
        JsonNode rule = json.path("rule_based_index");
        JsonNode properties = json.path("override_properties");
        List<AggregationGroup> groups = Groups.read(
                rule.path("aggregation_groups"),
                this::named,
                rule.path("global_dim_cap").asInt());
        List<List<String>> explicit = Stream.concat(
                        indexes(false).stream(),
                        Stream.of(named(rule.path("dimensions")))
                                .filter(base -> !base.isEmpty()
                                        && rule.path("base_layout_enabled").asBoolean(true)))
                .toList();
        List<String> dimensions = Streams.concat(
                        Stream.of(
                                named(rule.path("dimensions")),
                                named(Json.list(model.json.path("all_named_columns")).stream()
                                        .filter(column -> status(column).equals("dimension"))
                                        .map(column -> column.path("id"))
                                        .toList())),
                        groups.stream().map(AggregationGroup::includes),
                        explicit.stream())
                .flatMap(List::stream)
                .distinct()
                .toList();
        Lattice lattice = new Lattice(
                dimensions,
                groups,
                explicit.stream().map(Cuboid::of).toList(),
                groups.isEmpty() && explicit.isEmpty() && !dimensions.isEmpty(),
                properties.path(Groups.MANDATORY_ONLY).asBoolean(true));

        Map<String, Object> keys = new LinkedHashMap<>();
        keys.put("name", Names.plainFrom(model.name));
        keys.put("dimensions", dimensions);
        // Kylin 5 derives any column of a lookup whose foreign key is stored.
        keys.put(
                "derived",
                columns.values().stream()
                        .filter(column -> !dimensions.contains(column.toString())
                                && lookup(column)
                                        .filter(join -> join.derivable()
                                                && join.foreignKey().stream()
                                                        .allMatch(key -> dimensions.contains(key.toString())))
                                        .isPresent())
                        .map(Columns.Ref::toString)
                        .toList());
        keys.put(
                "measures",
                new Measures(
                                model,
                                model.name,
                                Json.list(model.json.path("all_measures")).stream()
                                        .filter(measure -> !measure.path("tomb").asBoolean())
                                        .toList(),
                                dimensions)
                        .definitions);
        keys.put(
                "shard_by",
                named(json.path("agg_shard_by_columns")).stream()
                        .filter(column -> Groups.cuboids(lattice).stream().anyMatch(cuboid -> cuboid.contains(column)))
                        .findFirst()
                        .orElse(""));
        keys.putAll(Groups.keys(lattice));
        keys.put("table_indexes", indexes(true));
        JsonNode config = model.json.path("segment_config");
        if (model.isPartitioned()) {
            keys.put(
                    "auto_merge",
                    config.path("auto_merge_enabled").asBoolean()
                            ? Json.names(config.path("auto_merge_time_ranges"))
                            : List.of());
            keys.put("volatile_range", length(config, "volatile_range"));
            keys.put("retention", length(config, "retention_range"));
        }
        keys.put("hold_offline", properties.path(OFFLINE).asBoolean() ? "true" : "");
        keys.put("settings", Groups.settings(lattice, properties));

        Groups.noteOthers(model.notes, model.name, properties, OFFLINE);
        if (!rule.path("layout_black_list").isEmpty()) {
            model.notes.lost(
                    "the layout_black_list " + rule.path("layout_black_list"),
                    "the cuboids that it deleted are there again");
        }
        if (Json.list(rule.path("aggregation_groups")).stream()
                .anyMatch(group -> !group.path("measures").isEmpty()
                        && group.path("measures").size() < rule.path("measures").size())) {
            model.notes.lost("the measures of each aggregation group", "every cuboid has all of the cube's");
        }
        return keys;
    }

    private static String length(JsonNode config, String key) {
        JsonNode range = config.path(key);
        int number = range.path(key + "_number").asInt();
        return range.path(key + "_enabled").asBoolean() && number > 0
                ? Interval.parse(number + Json.required(range, key + "_type")).toString()
                : "";
    }
}
