package io.trinokylin.plugin.explain;

import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import io.trino.spi.type.TypeManager;
import io.trinokylin.plugin.buckets.Evaluation;
import io.trinokylin.plugin.catalog.BuiltCube;
import io.trinokylin.plugin.expr.Condition;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.expr.Exprs;
import io.trinokylin.plugin.expr.SqlWriter;
import io.trinokylin.plugin.match.Binding;
import io.trinokylin.plugin.match.MeasureMatcher;
import io.trinokylin.plugin.match.Route;
import io.trinokylin.plugin.match.Routes;
import io.trinokylin.plugin.query.Aggregation;
import io.trinokylin.plugin.query.Aggregation.Aggregate;
import io.trinokylin.plugin.query.NoMatch;
import io.trinokylin.plugin.query.StarQuery;
import io.trinokylin.store.Sql;
import io.trinokylin.store.measure.MeasureFunction;
import io.trinokylin.store.model.Bucketing;
import io.trinokylin.store.time.Unit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Works out all the lines that a model lacks for a query, where a {@link NoMatch} names only the first thing that is
 * missing.
 */
public final class Advice {
    private final BuiltCube cube;
    private final Binding binding;
    private final Routes routes;
    private final Set<String> dimensions = new LinkedHashSet<>();
    private final Set<String> cuboid = new LinkedHashSet<>();
    private final Set<String> measures = new LinkedHashSet<>();

    private final Map<Expr.Field, GrainAdvice> instants = new LinkedHashMap<>();

    /** The columns of time that the query needs, but not every value of. */
    private final Set<Expr.Field> bucketed = new LinkedHashSet<>();

    private final Set<String> grains = new LinkedHashSet<>();

    private Advice(BuiltCube cube, Binding binding, TypeManager types) {
        this.cube = cube;
        this.binding = binding;
        this.routes = new Routes(cube, binding, types, _ -> true, List.of());
    }

    /** Returns text to follow the reason, which is empty if no addition to the model would help. */
    public static String of(
            BuiltCube cube, StarQuery query, Aggregation aggregation, TypeManager types, Evaluation evaluation) {
        try {
            List<Binding.MissingJoin> joins = new ArrayList<>();
            Binding binding = Binding.adding(query, cube.model(), joins);
            Advice advice = new Advice(cube, binding, types);
            advice.collect(aggregation.replace(binding::rename));
            advice.chooseGrains(evaluation);
            return advice.lines(joins);
        } catch (NoMatch _) {
            return "";
        }
    }

    private void collect(Aggregation aggregation) throws NoMatch {
        List<Expr> all = Stream.concat(
                        binding.conditions().stream().map(Condition::expression), aggregation.expressions())
                .toList();
        all.stream()
                .flatMap(Expr::fields)
                .filter(field -> field.relation().equals(cube.model().factAlias())
                        && GrainAdvice.isInstant(field, cube, all.stream()))
                .forEach(field -> instants.putIfAbsent(field, new GrainAdvice(field)));
        // Filtered columns come first, since a cuboid is sorted in the order of its list.
        for (Condition condition : binding.conditions()) {
            grainFor(condition.expression())
                    .ifPresentOrElse(grain -> grain.add(condition), () -> needDimensions(condition.expression()));
        }
        aggregation.keys().forEach(this::needDimensions);
        for (Aggregate call : aggregation.aggregates()) {
            need(call.whole());
        }
    }

    private void need(Aggregate call) throws NoMatch {
        Optional<Stream<Expr>> asItIs = expressions(call, false);
        if (asItIs.isPresent()) {
            asItIs.get().forEach(this::needDimensions);
            return;
        }
        call.filter().ifPresent(this::needDimensions);
        Optional<Stream<Expr>> unfiltered = expressions(
                new Aggregate(call.function(), call.arguments(), call.distinct(), Optional.empty(), call.type()), true);
        if (unfiltered.isPresent()) {
            unfiltered.get().forEach(this::needDimensions);
        } else if (call.function().equals("count_if")) {
            needDimensions(call.arguments().getFirst());
        } else if (MeasureFunction.of(call.function(), call.distinct()).isPresent()
                && !call.function().equals("intersect_count")) {
            needMeasure(call, call.arguments().getFirst());
        } else {
            throw new NoMatch(NoMatch.Stage.COLUMNS, "no cube can hold %s", call);
        }
    }

    /** Returns what a cuboid must compute for the cube's measures to give an aggregate, if they can. */
    private Optional<Stream<Expr>> expressions(Aggregate call, boolean addingDimensions) {
        try {
            return new MeasureMatcher(cube.states(), routes, false)
                    .match(call).stream()
                            .flatMap(way -> way.expressionsEverywhere(routes, addingDimensions).stream())
                            .findFirst();
        } catch (NoMatch _) {
            return Optional.empty();
        }
    }

    /** The conditions of a CASE become dimensions, and its results measures. */
    private void needMeasure(Aggregate call, Expr argument) throws NoMatch {
        if (Exprs.unwiden(argument) instanceof Expr.Apply choice && choice.calls(Exprs.CASE)) {
            for (int index = 0; index < choice.arguments().size(); index++) {
                if (index % 2 == 0 && index + 1 < choice.arguments().size()) {
                    needDimensions(choice.argument(index));
                } else {
                    needMeasure(call, choice.argument(index));
                }
            }
        } else if (argument.fields().findAny().isPresent()) {
            String error = call.function().equals("approx_distinct")
                            && call.arguments().size() > 1
                    ? ", " + call.arguments().get(1)
                    : "";
            measures.add(call.function() + "(" + (call.distinct() ? "DISTINCT " : "") + sql(argument) + error + ")");
        }
    }

    /**
     * Returns the advice on the one column of time that an expression reads, unless the dimensions already give the
     * expression.
     */
    private Optional<GrainAdvice> grainFor(Expr expression) {
        List<Expr.Field> fields = expression.fields().distinct().toList();
        if (fields.size() != 1
                || !instants.containsKey(fields.getFirst())
                || routes.of(expression).from(Route.Contents.EVERYTHING).isPresent()) {
            return Optional.empty();
        }
        bucketed.add(fields.getFirst());
        return Optional.ofNullable(instants.get(fields.getFirst()));
    }

    /** Only a query that tells every instant apart is advised the column itself. */
    private void chooseGrains(Evaluation evaluation) {
        List<String> first = new ArrayList<>();
        for (Expr.Field column : bucketed) {
            GrainAdvice advice = requireNonNull(instants.get(column));
            String columnSql = sql(column.relation(), column.name());
            Optional<Unit> unit = advice.coarsest(evaluation);
            Optional<Bucketing> existing = unit.flatMap(grain -> advice.existing(cube, grain));
            if (existing.isPresent()) {
                first.add(existing.get().name());
            } else if (unit.isPresent()) {
                first.add(
                        column.name().replaceAll("\\W", "_") + "_" + unit.get().word());
                grains.add("{name: %s, expression: %s}"
                        .formatted(yaml(first.getLast()), yaml(advice.sql(unit.get(), columnSql))));
            } else {
                dimensions.add(columnSql);
                first.add(columnSql);
            }
        }
        first.addAll(cuboid);
        cuboid.clear();
        cuboid.addAll(first);
    }

    private void needDimensions(Expr expression) {
        Optional<GrainAdvice> grain = grainFor(expression);
        if (grain.isPresent()) {
            grain.get().add(expression);
            return;
        }
        Optional<Expr> routed = routes.of(expression).from(Route.Contents.EVERYTHING);
        if (routed.isPresent()) {
            cuboid.addAll(routes.dimensionNames(Stream.of(routed.get())));
        } else if (expression instanceof Expr.Apply apply) {
            apply.arguments().forEach(this::needDimensions);
        } else if (expression instanceof Expr.Field field) {
            dimensions.add(sql(field.relation(), field.name()));
            cuboid.add(sql(field.relation(), field.name()));
        }
    }

    private static String entry(Binding.MissingJoin join) {
        String condition = join.equalities().stream()
                .map(pair -> pair.stream()
                        .map(field -> sql(field.relation(), field.name()))
                        .collect(joining(" = ")))
                .collect(joining(" AND "));
        return "{table: %s, type: left, condition: %s}"
                .formatted(yaml(sql(join.table().schema(), join.table().name())), yaml(condition));
    }

    private String lines(List<Binding.MissingJoin> joins) {
        List<String> lines = new ArrayList<>();
        section(lines, "joins:", "  - ", joins.stream().map(Advice::entry));
        int cubeLines = lines.size();
        section(
                lines,
                "  dimensions:",
                "    - ",
                Stream.concat(grains.stream(), dimensions.stream().map(Advice::yaml)));
        section(
                lines,
                "  measures:",
                "    ",
                measures.stream()
                        .map(measure -> CharMatcher.is('_')
                                        .trimAndCollapseFrom(
                                                measure.toLowerCase(ENGLISH).replaceAll("\\W", "_"), '_')
                                + ": " + yaml(measure)));
        // A cube with every combination has no list of cuboids, and takes in new dimensions by itself.
        int count = cube.cube().dimensions().size();
        boolean everyCombination = count > 2 && cube.cube().cuboids().size() >= Math.pow(2, count) - 1;
        if (!cuboid.isEmpty()
                && !everyCombination
                && (!dimensions.isEmpty()
                        || !grains.isEmpty()
                        || cube.cube().cuboids().stream()
                                .noneMatch(each -> !each.index()
                                        && cube.cube()
                                                .dimensionNames(each.dimensions())
                                                .containsAll(cuboid)))) {
            section(
                    lines,
                    "  cuboids:",
                    "    - ",
                    Stream.of(cuboid.stream().map(Advice::yaml).collect(joining(", ", "[", "]"))));
        }
        if (lines.size() > cubeLines) {
            lines.add(cubeLines, "cubes:\n- name: " + cube.saved().name());
        }
        return lines.isEmpty()
                ? ""
                : "\nAdd these entries to model %s, then apply it and build:\n%s"
                        .formatted(cube.model().name(), String.join("\n", lines));
    }

    private static void section(List<String> lines, String key, String indent, Stream<String> items) {
        List<String> all = items.map(item -> indent + item).toList();
        if (!all.isEmpty()) {
            lines.add(key);
            lines.addAll(all);
        }
    }

    private static String yaml(String text) {
        return text.matches("[a-z_][\\w.]*") ? text : "'" + text.replace("'", "''") + "'";
    }

    private static String sql(String... names) {
        return Arrays.stream(names)
                .map(name -> name.matches("[a-z_][a-z0-9_]*") ? name : Sql.identifier(name))
                .collect(joining("."));
    }

    private static String sql(Expr expression) throws NoMatch {
        return SqlWriter.of(expression, field -> sql(field.relation(), field.name()))
                .orElseThrow(() -> new NoMatch(NoMatch.Stage.COLUMNS, "%s cannot be written back as SQL", expression));
    }
}
