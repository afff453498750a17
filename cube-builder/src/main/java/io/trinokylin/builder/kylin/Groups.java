package io.trinokylin.builder.kylin;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Streams;
import io.trinokylin.builder.lattice.AggregationGroup;
import io.trinokylin.builder.lattice.Lattice;
import io.trinokylin.builder.settings.Setting;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.model.Cuboid;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Converts aggregation groups, and the properties that go with them. */
final class Groups {
    static final String MANDATORY_ONLY = "kylin.cube.aggrgroup.is-mandatory-only-valid";
    static final String MAX_COMBINATION = "kylin.cube.aggrgroup.max-combination";

    private static final int MAX_CUBOIDS = 327_680;

    private Groups() {}

    /** Reads groups, given the dimensions that a list names and the cap of a group that has none. */
    static List<AggregationGroup> read(JsonNode groups, Function<JsonNode, List<String>> dimensions, int defaultCap) {
        return Json.list(groups).stream()
                .map(group -> {
                    JsonNode rule = group.path("select_rule");
                    Function<String, List<List<String>>> rules = key -> Json.list(rule.path(key)).stream()
                            .map(dimensions)
                            .filter(list -> list.size() > 1)
                            .toList();
                    int cap = rule.path("dim_cap").asInt();
                    return new AggregationGroup(
                            dimensions.apply(group.path("includes")),
                            dimensions.apply(rule.path("mandatory_dims")),
                            rules.apply("hierarchy_dims"),
                            rules.apply("joint_dims"),
                            cap > 0 ? cap : defaultCap);
                })
                .filter(group -> !group.includes().isEmpty())
                .toList();
    }

    static List<List<String>> cuboids(Lattice lattice) {
        return lattice.cuboids(MAX_CUBOIDS).stream().map(Cuboid::dimensions).toList();
    }

    /** Returns whether a model file accepts the group as it is: each of its dimensions is in at most one rule. */
    static boolean isPlain(AggregationGroup group) {
        List<String> ruled = Streams.concat(
                        Stream.of(group.mandatory()), group.hierarchies().stream(), group.joints().stream())
                .flatMap(List::stream)
                .toList();
        return Set.copyOf(ruled).size() == ruled.size() && group.includes().containsAll(ruled);
    }

    /** Returns a cube's keys for a lattice. Groups that a model file would refuse are written out as their cuboids. */
    static Map<String, Object> keys(Lattice lattice) {
        boolean plain = lattice.groups().stream().allMatch(Groups::isPlain);
        List<List<String>> all = cuboids(lattice);
        List<List<String>> explicit = plain && !lattice.groups().isEmpty()
                ? lattice.explicit().stream().map(Cuboid::dimensions).toList()
                : all;
        if (all.isEmpty()) {
            throw new BadInputException("It has no aggregate cuboid");
        }
        Map<String, Object> keys = new LinkedHashMap<>();
        keys.put("base_cuboid", lattice.baseCuboid() ? "" : "false");
        keys.put("mandatory_only", lattice.mandatoryOnly() ? "" : "false");
        keys.put(
                "aggregation_groups",
                lattice.groups().stream()
                        .filter(_ -> plain)
                        .map(group -> ImmutableMap.of(
                                "includes",
                                group.includes(),
                                "mandatory",
                                group.mandatory(),
                                "hierarchies",
                                group.hierarchies(),
                                "joints",
                                group.joints(),
                                "dimension_cap",
                                group.dimensionCap() == 0 ? "" : group.dimensionCap()))
                        .toList());
        keys.put("cuboids", explicit);
        return keys;
    }

    /** Returns the setting that lets a cube have as many cuboids as Kylin did. */
    static Map<String, Object> settings(Lattice lattice, JsonNode properties) {
        int allowed = Math.max(
                cuboids(lattice).size(), properties.path(MAX_COMBINATION).asInt());
        return new LinkedHashMap<>(
                allowed > Integer.parseInt(Setting.MAX_CUBOIDS.defaultText())
                        ? Map.of(Setting.MAX_CUBOIDS.name(), allowed)
                        : Map.of());
    }

    /** Notes the properties that have no counterpart, such as those that tune Spark or HBase. */
    static void noteOthers(Notes notes, String cube, JsonNode properties, String... honoured) {
        List<String> others = properties.properties().stream()
                .map(Map.Entry::getKey)
                .filter(key -> !Set.of(MANDATORY_ONLY, MAX_COMBINATION).contains(key)
                        && !List.of(honoured).contains(key))
                .toList();
        if (!others.isEmpty()) {
            notes.lost("the properties of " + cube, String.join(", ", others));
        }
    }
}
