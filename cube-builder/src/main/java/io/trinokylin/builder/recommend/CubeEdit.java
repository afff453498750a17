package io.trinokylin.builder.recommend;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import io.trinokylin.builder.model.Names;
import io.trinokylin.builder.yaml.YamlValue;
import io.trinokylin.store.model.Cube;
import io.trinokylin.store.model.Measure;
import io.trinokylin.store.model.State;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes the keys of a cube, new or saved, that has just the cuboids that it is given. */
final class CubeEdit {
    /** A dimension's id and SQL, and whether that is a bare column. */
    record Dimension(String id, String sql, boolean bare) {}

    private final Map<String, Object> keys;
    private final List<Object> dimensions;
    private final Map<String, Object> measures = new LinkedHashMap<>();
    private final Map<String, String> names = new HashMap<>();
    private final Set<String> states = new HashSet<>();
    private final Set<List<String>> cuboids = new LinkedHashSet<>();

    CubeEdit(String name) {
        this(new LinkedHashMap<>(Map.of("name", name)));
    }

    private CubeEdit(Map<String, Object> keys) {
        this.keys = keys;
        this.dimensions = new ArrayList<>(list(keys.get("dimensions")));
    }

    /** Starts from a saved cube and its keys. */
    CubeEdit(Cube cube, YamlValue source) {
        this(source.plainEntries());
        Optional.ofNullable(source.entries().get("measures")).ifPresent(saved -> measures.putAll(saved.plainEntries()));
        cube.dimensions().stream()
                .limit(dimensions.size())
                .forEach(dimension -> names.put(dimension.expression().id(), dimension.name()));
        cube.states().forEach(state -> states.add(state.id()));
    }

    /** In a model file, a single value counts as a list of one. */
    static List<?> list(@Nullable Object value) {
        return value instanceof List<?> items ? items : Stream.ofNullable(value).toList();
    }

    void addMeasure(Measure measure) {
        if (states.addAll(Lists.transform(measure.states(), State::id))) {
            measures.put(Names.unused(Names.plainFrom(measure.sql()), measures::containsKey), measure.sql());
        }
    }

    /** Adds a cuboid, and those of its dimensions that the cube lacks. */
    void addCuboid(List<String> ids, Function<String, Dimension> lacking) {
        cuboids.add(ids.stream()
                .map(id -> names.computeIfAbsent(id, _ -> add(lacking.apply(id))))
                .toList());
    }

    private String add(Dimension dimension) {
        String name = dimension.bare() && !dimension.sql().contains("\"")
                ? dimension.sql()
                : Names.unused(Names.plainFrom(dimension.sql()), names::containsValue);
        dimensions.add(
                name.equals(dimension.sql()) ? name : ImmutableMap.of("name", name, "expression", dimension.sql()));
        return name;
    }

    boolean hasCuboids() {
        return !cuboids.isEmpty();
    }

    /** Returns the cube's keys. A saved cube that was given no cuboid stays as it is. */
    Map<String, Object> keys() {
        Map<String, Object> edited = new LinkedHashMap<>(keys);
        if (hasCuboids()) {
            edited.keySet().removeAll(Set.of("aggregation_groups", "dimension_cap", "mandatory_only", "sort_order"));
            edited.put("dimensions", dimensions);
            edited.put("measures", measures);
            edited.put("base_cuboid", false);
            edited.put("cuboids", cuboids);
        }
        return edited;
    }
}
