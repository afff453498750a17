package io.trinokylin.builder.kylin;

import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Streams;
import io.trinokylin.builder.model.Names;
import io.trinokylin.builder.yaml.YamlWriter;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.model.TableName;
import io.trinokylin.store.time.TimeFormat;
import io.trinokylin.store.time.TimeRange;
import io.trinokylin.store.time.Unit;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A model_desc of any version: its tables, computed columns, filter and partition column. */
final class ModelDesc {
    /** A join, with whether the lookup's columns can be found from its foreign key, and whether only so. */
    record Lookup(List<Columns.Ref> foreignKey, boolean derivable, boolean atQuery) {}

    final JsonNode json;
    final String name;
    final Columns columns;
    final Notes notes = new Notes();
    final Map<String, Lookup> lookups = new HashMap<>();

    private final Map<String, Object> keys = new LinkedHashMap<>();
    private final Map<String, Object> partition = new LinkedHashMap<>();

    ModelDesc(JsonNode json, Map<TableName, Map<String, String>> types) {
        this.json = json;
        this.name = Json.required(json, isVersion5() ? "alias" : "name");
        this.columns = new Columns(types);
        TableName fact = Columns.table(Json.required(json, "fact_table"));
        String alias = columns.add(fact, Json.name(json.path("fact_table_alias")));
        List<JsonNode> joins = Stream.of("lookups", "join_tables")
                .flatMap(key -> Json.list(json.path(key)).stream())
                .toList();
        List<String> aliases = joins.stream()
                .map(join -> columns.add(Columns.table(Json.required(join, "table")), Json.name(join.path("alias"))))
                .toList();
        Json.list(json.path("dimensions"))
                .forEach(table -> Json.names(table.path("columns"))
                        .forEach(column -> columns.declare(Json.required(table, "table"), column)));

        keys.put("model", Names.plainFrom(name));
        keys.put("description", Json.text(json.path("description")).orElse(""));
        keys.put("fact", Names.spell(fact));
        keys.put("alias", alias.equals(fact.name()) ? "" : alias);
        keys.put(
                "joins",
                parentsFirst(
                        alias,
                        ImmutableMap.copyOf(Streams.zip(
                                        aliases.stream(),
                                        joins.stream(),
                                        (own, join) -> Map.entry(own, join(own, join)))
                                .toList())));
        keys.put("computed_columns", computedColumns());
        keys.put(
                "filter",
                Json.text(json.path("filter_condition"))
                        .flatMap(sql -> notes.attempt("the filter " + sql, () -> HiveSql.translate(sql, columns)))
                        .orElse(""));
        keys.put("partition", partition);
        Json.name(json.at("/partition_desc/partition_date_column"))
                .flatMap(column -> notes.attempt(
                        "the partition column " + column,
                        () -> partition(json.path("partition_desc"), columns.resolve(column))))
                .ifPresent(partition::putAll);
        Json.names(json.at("/multi_partition_desc/columns"))
                .forEach(column -> notes.lost("the sub-partitions by " + column, "a segment holds all their values"));
    }

    boolean isVersion5() {
        return json.has("all_named_columns");
    }

    boolean isPartitioned() {
        return !partition.isEmpty();
    }

    private Map<String, Object> join(String alias, JsonNode table) {
        JsonNode join = table.path("join");
        List<Columns.Ref> primary = Json.names(join.path("primary_key")).stream()
                .map(column -> columns.resolve(column, List.of(alias)))
                .toList();
        List<Columns.Ref> foreign = Json.names(join.path("foreign_key")).stream()
                .map(column -> columns.resolve(
                        column,
                        columns.aliases().stream()
                                .filter(other -> !other.equals(alias))
                                .toList()))
                .toList();
        if (primary.isEmpty() || primary.size() != foreign.size()) {
            throw new BadInputException(
                    "The join to %s needs as many foreign keys as primary keys, and at least one".formatted(alias));
        }
        List<String> unequal = comparisons(join.path("non_equi_join_condition")).toList();
        boolean toMany = Json.name(table.path("join_relation_type"))
                .filter(type -> type.endsWith("_many"))
                .isPresent();
        boolean snapshot = !Json.name(table.path("kind")).equals(Optional.of("fact"));
        boolean derivable = snapshot && !toMany && unequal.isEmpty();
        boolean normalized = Json.name(table.path("flattenable")).equals(Optional.of("normalized"));
        lookups.put(alias, new Lookup(foreign, derivable, normalized && derivable));

        TableName name = Columns.table(Json.required(table, "table"));
        Map<String, Object> keys = new LinkedHashMap<>();
        if (normalized && !derivable) {
            notes.lost(
                    "the join to " + alias,
                    "it is not precomputed and has no unique key. Queries can still make it, on the cube's foreign key");
            return keys;
        }
        keys.put("table", Names.spell(name));
        keys.put("alias", alias.equals(name.name()) ? "" : alias);
        keys.put("type", Json.name(join.path("type")).orElse("inner"));
        keys.put(
                "condition",
                Stream.concat(
                                Streams.zip(
                                        foreign.stream(),
                                        primary.stream(),
                                        (left, right) -> left.sql() + " = " + right.sql()),
                                unequal.stream())
                        .collect(joining(" AND ")));
        keys.put("relation", toMany ? "to_many" : "");
        keys.put("precompute", normalized ? "false" : "");
        keys.put("snapshot", snapshot || toMany ? "" : "false");
        return keys;
    }

    /** Returns the comparisons of a period. The equalities beside them are among the join's keys. */
    private Stream<String> comparisons(JsonNode condition) {
        List<JsonNode> operands = Json.list(condition.path("operands"));
        return switch (Json.name(condition.path("op")).orElse("")) {
            case "", "equals" -> Stream.empty();
            case "and" -> operands.stream().flatMap(this::comparisons);
            case "greater_than_or_equal" -> Stream.of(compare(operands, " >= "));
            case "less_than" -> Stream.of(compare(operands, " < "));
            case "less_than_or_equal" -> Stream.of(compare(operands, " <= "));
            case "greater_than" -> Stream.of(compare(operands, " > "));
            default ->
                throw new BadInputException("A join has the condition %s, which is no period"
                        .formatted(condition
                                .path("expr")
                                .asText(condition.path("op").asText())));
        };
    }

    private String compare(List<JsonNode> operands, String operator) {
        return operands.stream()
                .map(operand -> columns.resolve(Json.required(operand, "value")).sql())
                .collect(joining(operator));
    }

    private List<Map<String, Object>> parentsFirst(String fact, Map<String, Map<String, Object>> joins) {
        Set<String> placed = new LinkedHashSet<>(List.of(fact));
        while (!placed.containsAll(joins.keySet())) {
            placed.add(joins.keySet().stream()
                    .filter(alias -> !placed.contains(alias)
                            && requireNonNull(lookups.get(alias)).foreignKey().stream()
                                    .allMatch(key -> placed.contains(key.alias())))
                    .findFirst()
                    .orElseThrow(() -> new BadInputException("Its joins form a circle")));
        }
        return placed.stream()
                .skip(1)
                .map(alias -> requireNonNull(joins.get(alias)))
                .filter(join -> !join.isEmpty())
                .toList();
    }

    private Map<String, String> computedColumns() {
        Map<String, String> computed = new LinkedHashMap<>();
        for (JsonNode column : Json.list(json.path("computed_columns"))) {
            String own = Json.required(column, "columnName");
            // The inner expression is Spark's, with any other computed column written out.
            String sql = Json.text(column.path("innerExpression"))
                    .orElseGet(() -> column.path("expression").asText().replace('"', '`'));
            notes.attempt("the computed column " + own, () -> HiveSql.translate(sql, columns))
                    .ifPresent(translated -> computed.put(own, translated));
            columns.compute(own, computed.containsKey(own));
        }
        return computed;
    }

    private Map<String, Object> partition(JsonNode desc, Columns.Ref column) {
        if (!column.alias().equals(columns.aliases().getFirst())) {
            throw new BadInputException("it is not a column of the fact table");
        }
        Json.text(desc.path("partition_condition_builder"))
                .filter(builder -> !builder.endsWith("DefaultPartitionConditionBuilder"))
                .ifPresent(builder -> notes.lost(
                        "the partition condition builder " + builder, "segments are cut by the column alone"));
        String pattern = Json.text(desc.path("partition_date_format")).orElse("yyyy-MM-dd");
        TimeFormat format = switch (pattern.toUpperCase(ENGLISH)) {
            case "TIMESTAMP SECOND" -> TimeFormat.EPOCH_SECONDS;
            case "TIMESTAMP MILLISECOND" -> TimeFormat.EPOCH_MILLIS;
            default -> TimeFormat.parse(pattern);
        };
        String type = columns.type(column).orElse("");
        Map<String, Object> keys = new LinkedHashMap<>(Map.of("column", column.name()));
        // Kylin's default pattern says nothing of a number, whose format apply detects.
        keys.put(
                "format",
                type.matches("date|timestamp") || (type.contains("int") && !format.numeric()) ? "" : format.pattern());
        Json.name(desc.path("partition_time_column")).ifPresent(time -> {
            keys.put("time_column", columns.resolve(time).name());
            keys.put(
                    "time_format", Json.text(desc.path("partition_time_format")).orElse("HH:mm:ss"));
        });
        return keys;
    }

    /** Leaves out what is before a time in epoch milliseconds. */
    void startAt(long millis) {
        if (isPartitioned() && millis > 0 && millis < TimeRange.toMillis(TimeRange.ALL.end())) {
            Unit grain = Optional.ofNullable((String) partition.get("format"))
                    .filter(pattern -> !pattern.isEmpty())
                    .map(pattern -> TimeFormat.parse(pattern).grain())
                    .orElse(Unit.DAY);
            partition.put(
                    "start", TimeRange.format(Comparators.max(grain, Unit.DAY).truncate(TimeRange.fromMillis(millis))));
        }
    }

    String yaml(List<Map<String, Object>> cubes) {
        Map<String, Object> file = new LinkedHashMap<>(keys);
        file.put("cubes", cubes);
        return YamlWriter.write(notes.lines(), file);
    }
}
