package io.trinokylin.builder.recommend;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableBiMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import io.trinokylin.builder.design.Estimates;
import io.trinokylin.builder.model.ModelService;
import io.trinokylin.builder.yaml.Problems;
import io.trinokylin.builder.yaml.YamlWriter;
import io.trinokylin.store.log.QueryRequirements;
import io.trinokylin.store.measure.MeasureFunction;
import io.trinokylin.store.model.Cube;
import io.trinokylin.store.model.Measure;
import io.trinokylin.store.model.Model;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A throw-away cube with all that some stars might want as dimensions and measures, so that Trino checks them and a
 * sample measures them.
 */
final class Probe {
    /** Above this, an expression of a column is stored instead of the column. */
    private static final double MANY_VALUES = 10_000;

    /** Up to this, a column whose distinct values are counted is made a dimension. */
    private static final double FEW_VALUES = 100;

    private final Draft draft;
    private final Map<String, String> dimensionNames = new LinkedHashMap<>();
    private final Map<String, String> measureNames = new LinkedHashMap<>();
    private final Model model;

    /**
     * Checks the cube.
     *
     * @param spare the dimension of a cuboid for queries that need none
     */
    Probe(Draft draft, List<Star> stars, String spare, ModelService models) {
        this.draft = draft;
        dimensionNames.put(spare, "d0");
        for (Star star : stars) {
            Streams.concat(
                            star.uses().stream().map(use -> column(star, use.column())),
                            star.uses().stream().flatMap(use -> expression(star, use).stream()),
                            star.requirements().aggregates().stream()
                                    .flatMap(aggregate -> counted(star, aggregate).stream()))
                    .forEach(sql -> dimensionNames.putIfAbsent(sql, "d" + dimensionNames.size()));
            star.requirements()
                    .aggregates()
                    .forEach(aggregate -> measure(star, aggregate)
                            .ifPresent(sql -> measureNames.putIfAbsent(sql, "m" + measureNames.size())));
        }
        Map<String, Object> cube = Map.of(
                "name",
                "probe",
                "base_cuboid",
                false,
                "cuboids",
                List.of(List.of("d0")),
                "measures",
                ImmutableBiMap.copyOf(measureNames).inverse(),
                "dimensions",
                dimensionNames.entrySet().stream()
                        .map(entry -> Map.of("name", entry.getValue(), "expression", entry.getKey()))
                        .toList());
        this.model = models.check(Problems.GENERATED, YamlWriter.write(List.of(), draft.file(stars, List.of(cube))))
                .model();
    }

    Model model() {
        return model;
    }

    private Cube cube() {
        return model.cubes().getFirst();
    }

    private String column(Star star, QueryRequirements.Ref column) {
        return draft.column(star.link(column), column.column());
    }

    private Optional<String> expression(Star star, QueryRequirements.Use use) {
        return use.expression().map(template -> draft.sql(star, template, List.of(use.column())));
    }

    private Optional<String> counted(Star star, QueryRequirements.Aggregate aggregate) {
        return aggregate.columns().stream()
                .findFirst()
                .filter(_ -> aggregate.plain() && aggregate.function() == MeasureFunction.COUNT_DISTINCT)
                .map(column -> column(star, column));
    }

    private Optional<String> measure(Star star, QueryRequirements.Aggregate aggregate) {
        return aggregate.sql().map(template -> draft.sql(star, template, aggregate.columns()));
    }

    private String id(String sql) {
        return cube().dimensions()
                .get(Integer.parseInt(requireNonNull(dimensionNames.get(sql)).substring(1)))
                .expression()
                .id();
    }

    String spare() {
        return cube().dimensions().getFirst().expression().id();
    }

    /** Returns a dimension's SQL, and whether that is a bare column. */
    CubeEdit.Dimension dimension(String id) {
        String sql = dimensionNames.keySet().stream()
                .filter(candidate -> id(candidate).equals(id))
                .findFirst()
                .orElseThrow();
        return new CubeEdit.Dimension(
                id,
                sql,
                cube().dimension(id).orElseThrow().expression().asColumn().isPresent());
    }

    CuboidRequirements need(Star star, Estimates estimates) {
        Map<String, QueryRequirements.Usage> dimensions = new LinkedHashMap<>();
        for (QueryRequirements.Use use : star.uses()) {
            String column = id(column(star, use.column()));
            dimensions.merge(
                    expression(star, use)
                            .filter(_ -> estimates.cardinality(column) > MANY_VALUES)
                            .map(this::id)
                            .orElse(column),
                    use.role(),
                    Comparators::min);
        }
        List<Measure> measures = new ArrayList<>();
        for (QueryRequirements.Aggregate aggregate : star.requirements().aggregates()) {
            counted(star, aggregate)
                    .map(this::id)
                    .filter(id -> estimates.cardinality(id) <= FEW_VALUES)
                    .ifPresentOrElse(
                            id -> dimensions.putIfAbsent(id, QueryRequirements.Usage.OTHER),
                            () -> measure(star, aggregate)
                                    .ifPresent(sql -> measures.add(Iterables.find(
                                            cube().measures(),
                                            measure -> measure.name().equals(measureNames.get(sql))))));
        }
        return new CuboidRequirements(
                star,
                dimensions,
                measures,
                measures.stream()
                        .flatMap(measure -> measure.states().stream())
                        .anyMatch(state -> state.kind().isLarge()));
    }
}
