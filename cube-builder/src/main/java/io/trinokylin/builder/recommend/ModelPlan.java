package io.trinokylin.builder.recommend;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Multiset;
import io.trinokylin.builder.design.Estimates;
import io.trinokylin.builder.model.Names;
import io.trinokylin.builder.yaml.YamlValue;
import io.trinokylin.store.log.LoggedQuery;
import io.trinokylin.store.report.Reports;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The cuboids that one model is to have: those of its saved cubes that are used, and new ones. */
final class ModelPlan {
    private final List<Reports.CubeRow> saved;
    private final List<YamlValue> sources;
    private final Set<Reports.CuboidRow> kept = new LinkedHashSet<>();
    private final List<Selection.Candidate> added = new ArrayList<>();
    private final Map<CuboidRequirements, Double> served = new LinkedHashMap<>();
    private final Map<Star, String> unserved = new HashMap<>();

    ModelPlan(List<Reports.CubeRow> saved, Optional<YamlValue> source, Multiset<LoggedQuery.Read> reads) {
        this.saved = saved;
        this.sources = source.map(
                        file -> requireNonNull(file.entries().get("cubes")).items())
                .orElse(List.of());
        saved.stream()
                .flatMap(ModelPlan::cuboids)
                .filter(row -> reads.contains(
                        new LoggedQuery.Read(row.cube().id(), row.cuboid().id())))
                .forEach(kept::add);
    }

    /** Table indexes and the totals of top-N lists are not in a cube's list of cuboids. */
    private static Stream<Reports.CuboidRow> cuboids(Reports.CubeRow cube) {
        return cube.cuboidRows().stream()
                .filter(row ->
                        !row.cuboid().index() && !row.cuboid().dimensions().isEmpty());
    }

    private static List<String> order(Reports.CuboidRow row) {
        return row.cuboid().dimensions().stream()
                .filter(id -> !row.cube().cube().extended().containsKey(id))
                .toList();
    }

    /** Returns the saved cube that takes in a kind of need. */
    private Optional<Reports.CubeRow> host(boolean large) {
        return saved.stream()
                .filter(row -> !large
                        || row.cube().cube().states().stream()
                                .anyMatch(state -> state.kind().isLarge()))
                .findFirst();
    }

    void serve(Probe probe, List<Star> stars, Estimates estimates, long budget) {
        List<CuboidRequirements> needs =
                stars.stream().map(star -> probe.need(star, estimates)).toList();
        Map<Selection.Candidate, Reports.CuboidRow> existing = new LinkedHashMap<>();
        for (boolean large : List.of(false, true)) {
            host(large).stream()
                    .flatMap(ModelPlan::cuboids)
                    .filter(row -> !row.built().isEmpty())
                    .sorted(comparingLong(Reports.CuboidRow::rows))
                    .forEach(row -> existing.put(
                            new Selection.Candidate(order(row), large, new Estimates.Size(row.rows(), row.bytes())),
                            row));
        }
        Selection selection =
                new Selection(needs, List.copyOf(existing.keySet()), probe.spare(), estimates, budget - bytes());
        for (Selection.Candidate candidate : selection.chosen()) {
            Optional.ofNullable(existing.get(candidate)).ifPresentOrElse(kept::add, () -> added.add(candidate));
        }
        served.putAll(selection.speedUps());
        needs.stream()
                .filter(need -> !served.containsKey(need))
                .forEach(need -> unserved.put(need.star(), selection.whyNot(need)));
    }

    Map<CuboidRequirements, Double> served() {
        return served;
    }

    Map<Star, String> unserved() {
        return unserved;
    }

    long bytes() {
        return kept.stream().mapToLong(Reports.CuboidRow::bytes).sum()
                + added.stream()
                        .mapToLong(candidate -> candidate.size().bytes())
                        .sum();
    }

    /** A cube of which nothing was used is left whole: the log then says too little of it. */
    List<String> dropped() {
        return saved.stream()
                .filter(cube -> cuboids(cube).anyMatch(kept::contains)
                        || added.stream()
                                .anyMatch(candidate -> host(candidate.large()).equals(Optional.of(cube))))
                .flatMap(ModelPlan::cuboids)
                .filter(row -> !kept.contains(row))
                .map(row -> "%s of cube %s"
                        .formatted(
                                row.cube().cube().dimensionNames(row.cuboid().dimensions()),
                                row.cube().name()))
                .toList();
    }

    /** Returns the keys of the model's cubes, given names for new ones by whether their states are large. */
    List<Map<String, Object>> cubes(Probe probe, Function<Boolean, String> names) {
        Map<Object, CubeEdit> edits = new LinkedHashMap<>();
        for (YamlValue source : sources) {
            String name = Names.plain(
                    requireNonNull(source.entries().get("name")).text().orElseThrow());
            edits.put(
                    name,
                    new CubeEdit(
                            saved.stream()
                                    .filter(row -> row.cube().name().equals(name))
                                    .findFirst()
                                    .orElseThrow()
                                    .cube()
                                    .cube(),
                            source));
        }
        Function<Boolean, CubeEdit> editFor = large -> edits.computeIfAbsent(
                host(large).<Object>map(row -> row.cube().name()).orElse(large), _ -> new CubeEdit(names.apply(large)));
        kept.forEach(row -> requireNonNull(edits.get(row.cube().name())).addCuboid(order(row), probe::dimension));
        added.stream()
                .sorted(comparing(Selection.Candidate::large))
                .forEach(candidate -> editFor.apply(candidate.large()).addCuboid(candidate.order(), probe::dimension));
        served.keySet().forEach(need -> need.measures().forEach(editFor.apply(need.large())::addMeasure));
        return edits.values().stream().map(CubeEdit::keys).toList();
    }
}
