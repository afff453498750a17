package io.trinokylin.builder.design;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingDouble;
import static java.util.Locale.ENGLISH;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.FormatMethod;
import com.google.errorprone.annotations.FormatString;
import io.airlift.units.DataSize;
import io.trinokylin.builder.settings.Setting;
import io.trinokylin.builder.settings.Settings;
import io.trinokylin.builder.source.DuplicateKeys;
import io.trinokylin.builder.source.TableInfo;
import io.trinokylin.builder.source.TrinoSources;
import io.trinokylin.builder.trino.Trino;
import io.trinokylin.store.model.Bucketing;
import io.trinokylin.store.model.Column;
import io.trinokylin.store.model.Cube;
import io.trinokylin.store.model.Cuboid;
import io.trinokylin.store.model.Join;
import io.trinokylin.store.model.Model;
import io.trinokylin.store.model.ModelExpression;
import io.trinokylin.store.model.NamedExpression;
import io.trinokylin.store.task.Task;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/** Holds a model against its data, and against the usual advice on designing cubes. */
public final class ModelCheck {
    private static final long LARGE_LOOKUP_ROWS = 1_000_000;
    private static final long LARGE_LOOKUP_BYTES = 100_000_000;
    private static final double MANY_VALUES = 1_000_000;
    private static final double FEW_VALUES = 3;

    private final Trino trino;
    private final Profiler profiler;
    private final Model model;
    private final Estimates estimates;
    private final List<Finding> findings = new ArrayList<>();

    private ModelCheck(Trino trino, Profiler profiler, Model model) {
        this.trino = trino;
        this.profiler = profiler;
        this.model = model;
        this.estimates = profiler.estimates(model);
    }

    /** Returns the findings, the gravest first, and last the estimate of each cuboid. */
    public static List<Finding> run(Trino trino, Profiler profiler, Model model, Settings settings) {
        ModelCheck check = new ModelCheck(trino, profiler, model);
        model.joins().forEach(join -> check.join(join, settings.get(Setting.MAX_LOOKUP_ROWS)));
        check.partition();
        model.cubes().forEach(check::cube);
        return check.findings.stream().sorted(comparing(Finding::kind)).toList();
    }

    @FormatMethod
    private void add(Finding.Kind kind, String subject, @FormatString String format, Object... arguments) {
        findings.add(new Finding(kind, subject, String.format(ENGLISH, format, arguments), Optional.empty()));
    }

    private void join(Join join, int maxRows) {
        if (join.strategy() != Join.Strategy.TO_MANY) {
            DuplicateKeys.find(trino, Task.NOTHING, join)
                    .ifPresent(problem -> add(Finding.Kind.ERROR, join.alias(), "%s", problem));
        }
        Profiler.TableSize size = profiler.size(join.table());
        if (join.snapshotted()
                && (size.rows() > Math.min(maxRows, LARGE_LOOKUP_ROWS) || size.bytes() > LARGE_LOOKUP_BYTES)) {
            add(
                    size.rows() > maxRows ? Finding.Kind.ERROR : Finding.Kind.WARNING,
                    join.alias(),
                    "Lookup %s is large, with %,d rows in %s, and every node keeps the columns that the cube uses in memory. Give its join the line 'snapshot: false' unless dimensions are derived from it",
                    join.table(),
                    size.rows(),
                    DataSize.succinctBytes(size.bytes()));
        }
        double orphans = estimates.sample().nullShare(join.matched().id());
        if (orphans > 0) {
            add(
                    Finding.Kind.WARNING,
                    join.alias(),
                    "About %,.0f rows (%.2g%%) are orphans, with no match in %s. Inner joins leave them out, on Hive and on the cube alike",
                    orphans * estimates.sourceRows(),
                    orphans * 100,
                    join.table());
        }
    }

    private void partition() {
        TableInfo fact = new TrinoSources(trino).describe(model.fact());
        List<String> keys = fact.partitionKeys();
        if (model.time().isEmpty() && !keys.isEmpty()) {
            add(
                    Finding.Kind.ADVICE,
                    model.factAlias(),
                    "Hive partitions %s by %s, but the model has no partition column. With one, a change rebuilds only its own segment",
                    model.fact(),
                    String.join(", ", keys));
        }
        model.time().ifPresent(axis -> {
            Column column = axis.column();
            List<Column> parts = axis.expression().map(ModelExpression::columns).orElse(List.of(column));
            Set<String> giving = Stream.concat(
                            axis.expression().map(ModelExpression::id).stream(),
                            model.cubes().stream()
                                    .flatMap(cube -> Bucketing.of(cube).stream())
                                    .filter(bucketing -> parts.equals(List.of(bucketing.column())))
                                    .map(bucketing -> bucketing.dimension().id()))
                    .collect(toSet());
            if (!keys.containsAll(Lists.transform(parts, Column::name))) {
                add(
                        Finding.Kind.WARNING,
                        column.name(),
                        "Hive is not partitioned by the partition column %s, so building one segment may read all of %s",
                        column.name(),
                        model.fact());
            }
            model.cubes().stream()
                    .filter(cube -> cube.cuboids().stream()
                            .noneMatch(cuboid -> cuboid.dimensions().containsAll(Lists.transform(parts, Column::id))
                                    || !Collections.disjoint(cuboid.dimensions(), giving)))
                    .forEach(cube -> add(
                            Finding.Kind.WARNING,
                            cube.name(),
                            "No cuboid has the partition column %s, so a filter on it is answered only if it takes whole segments. Make it a dimension",
                            column.name()));
        });
    }

    private void cube(Cube cube) {
        long total = 0;
        for (Cuboid cuboid : cube.cuboids()) {
            Estimates.Size size = estimates.of(cube, cuboid);
            total += size.bytes();
            findings.add(new Finding(
                    Finding.Kind.CUBOID,
                    cube.name(),
                    String.join(", ", cube.dimensionNames(cuboid.dimensions())),
                    Optional.of(size)));
        }
        long source = profiler.size(model.fact()).bytes();
        if (total > Math.max(source, LARGE_LOOKUP_BYTES)) {
            add(
                    Finding.Kind.WARNING,
                    cube.name(),
                    "The cube would take about %s, for %s of source. Prune its cuboids with aggregation_groups, or list only those that queries need",
                    DataSize.succinctBytes(total),
                    DataSize.succinctBytes(source));
        }
        List<NamedExpression> dimensions = cube.dimensions().stream()
                .filter(dimension -> !cube.extended().containsKey(id(dimension))
                        && cube.cuboids().stream()
                                .anyMatch(cuboid ->
                                        !cuboid.index() && cuboid.dimensions().contains(id(dimension))))
                .sorted(comparingDouble(dimension -> estimates.cardinality(id(dimension))))
                .toList();
        for (NamedExpression dimension : dimensions) {
            double values = estimates.cardinality(id(dimension));
            if (values > Math.min(MANY_VALUES, Math.max(1000, estimates.sourceRows() / 5))) {
                add(
                        Finding.Kind.WARNING,
                        dimension.name(),
                        "Dimension %s has a very high cardinality, about %,.0f in %,.0f rows, so its cuboids save little. Use a coarser expression, a table index, or a count(DISTINCT) or top_n measure",
                        dimension.name(),
                        values,
                        estimates.sourceRows());
            }
        }
        List<NamedExpression> tiny = dimensions.stream()
                .filter(dimension -> estimates.cardinality(id(dimension)) <= FEW_VALUES)
                .toList();
        if (tiny.size() > 1) {
            add(
                    Finding.Kind.ADVICE,
                    cube.name(),
                    "These have so few values that keeping them together costs little: joints: [%s]",
                    names(tiny));
        }
        dependencies(cube, dimensions);
    }

    /**
     * Of dimensions in order of cardinality, those that determine each other are joint, and chains of the others are
     * hierarchies.
     */
    private void dependencies(Cube cube, List<NamedExpression> dimensions) {
        Sample sample = estimates.sample();
        List<List<NamedExpression>> joints = chains(
                dimensions,
                (last, next) -> sample.determines(id(last), id(next)) && sample.determines(id(next), id(last)));
        advise(
                cube,
                "Each of these lists has dimensions that determine each other, so no cuboid needs one without the rest",
                "joints",
                joints);
        advise(
                cube,
                "In these lists each dimension determines those before it, which add no row to its cuboids",
                "hierarchies",
                chains(
                        joints.stream().map(List::getFirst).toList(),
                        (last, next) -> sample.determines(id(next), id(last))));
    }

    private void advise(Cube cube, String reason, String rule, List<List<NamedExpression>> chains) {
        List<List<String>> lists = chains.stream()
                .filter(chain -> chain.size() > 1)
                .map(ModelCheck::names)
                .toList();
        if (!lists.isEmpty()) {
            add(Finding.Kind.ADVICE, cube.name(), "%s: %s: %s", reason, rule, lists);
        }
    }

    private static List<List<NamedExpression>> chains(
            List<NamedExpression> dimensions, BiPredicate<NamedExpression, NamedExpression> follows) {
        List<List<NamedExpression>> chains = new ArrayList<>();
        for (NamedExpression next : dimensions) {
            chains.stream()
                    .filter(chain -> follows.test(chain.getLast(), next))
                    .findFirst()
                    .ifPresentOrElse(chain -> chain.add(next), () -> chains.add(new ArrayList<>(List.of(next))));
        }
        return chains;
    }

    private static String id(NamedExpression dimension) {
        return dimension.expression().id();
    }

    private static List<String> names(List<NamedExpression> dimensions) {
        return Lists.transform(dimensions, NamedExpression::name);
    }
}
