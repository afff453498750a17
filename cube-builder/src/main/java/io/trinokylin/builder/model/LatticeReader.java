package io.trinokylin.builder.model;

import io.trinokylin.builder.lattice.AggregationGroup;
import io.trinokylin.builder.lattice.Lattice;
import io.trinokylin.builder.settings.Setting;
import io.trinokylin.builder.yaml.YamlValue;
import io.trinokylin.store.model.Cuboid;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads the keys of a cube that decide its cuboids. */
record LatticeReader(Dimensions dimensions) {
    private static final int MAX_GROUPS = 100;

    List<Cuboid> read(YamlValue cube, Function<String, YamlValue> field, int limit) {
        int cap = cap(field.apply("dimension_cap")).orElse(0);
        List<YamlValue> groupItems = field.apply("aggregation_groups").items();
        if (groupItems.size() > MAX_GROUPS) {
            field.apply("aggregation_groups")
                    .problem("A cube can have at most %d aggregation groups".formatted(MAX_GROUPS));
            return List.of();
        }
        List<Cuboid> explicit = lists(field.apply("cuboids")).stream()
                .map(list -> {
                    if (list.items().isEmpty()) {
                        list.problem("A cuboid needs at least one dimension. Totals come from the smallest one");
                    }
                    return Cuboid.of(dimensions.ids(list));
                })
                .toList();
        List<AggregationGroup> groups = groupItems.isEmpty() && explicit.isEmpty()
                ? List.of(new AggregationGroup(dimensions.ids(), List.of(), List.of(), List.of(), cap))
                : groupItems.stream().map(item -> group(item, cap)).toList();
        List<String> order = Stream.concat(
                        dimensions.ids(field.apply("sort_order")).stream(), dimensions.ids().stream())
                .distinct()
                .toList();
        Lattice lattice = new Lattice(
                order,
                groups,
                explicit,
                field.apply("base_cuboid").flag(true),
                field.apply("mandatory_only").flag(true));
        Optional<List<Cuboid>> cuboids = cube.attempt(() -> lattice.cuboids(limit));
        if (cuboids.filter(List::isEmpty).isPresent() && !order.isEmpty()) {
            cube.problem("These rules leave the cube with no cuboid. Turn base_cuboid or mandatory_only on");
        }
        return cuboids.orElse(List.of());
    }

    private AggregationGroup group(YamlValue item, int defaultCap) {
        Function<String, YamlValue> field =
                item.fields("includes", "mandatory", "hierarchies", "joints", "dimension_cap");
        if (field.apply("includes").items().isEmpty()) {
            field.apply("includes").problem("An aggregation group needs a line like: includes: [region, day]");
        }
        List<String> includes = dimensions.ids(field.apply("includes"));
        Set<String> ruled = new HashSet<>();
        BiFunction<YamlValue, Integer, List<String>> rule = (list, least) -> {
            if (list.items().size() < least) {
                list.problem("A hierarchy or a joint needs at least two dimensions. Add one, or leave the rule out");
            }
            List<String> members = dimensions.ids(list);
            for (String id : members) {
                if (!includes.contains(id)) {
                    list.problem("%s is not in this group. Add it to includes".formatted(dimensions.name(id)));
                } else if (!ruled.add(id)) {
                    list.problem("%s is in two rules of this group. Keep it in one".formatted(dimensions.name(id)));
                }
            }
            return members;
        };
        return new AggregationGroup(
                includes,
                rule.apply(field.apply("mandatory"), 0),
                lists(field.apply("hierarchies")).stream()
                        .map(list -> rule.apply(list, 2))
                        .toList(),
                lists(field.apply("joints")).stream()
                        .map(list -> rule.apply(list, 2))
                        .toList(),
                cap(field.apply("dimension_cap")).orElse(defaultCap));
    }

    /** Returns the items of a list of lists. A flat list could mean one of them or several, so it is a problem. */
    static List<YamlValue> lists(YamlValue value) {
        if (!value.items().stream().allMatch(YamlValue::list)) {
            value.problem("Expected a list of lists here, like [[a, b], [c, d]]");
            return List.of();
        }
        return value.items();
    }

    private static Optional<Integer> cap(YamlValue value) {
        return value.as(text -> text.equals("0") ? 0 : Setting.positive(text));
    }
}
