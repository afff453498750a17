package io.trinokylin.plugin.query;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.trino.plugin.hive.HiveTableHandle;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.AggregateFunction;
import io.trino.spi.connector.AggregationApplicationResult;
import io.trino.spi.connector.Assignment;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.ConstraintApplicationResult;
import io.trino.spi.connector.JoinApplicationResult;
import io.trino.spi.connector.JoinType;
import io.trino.spi.connector.ProjectionApplicationResult;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.Constant;
import io.trino.spi.expression.Variable;
import io.trino.spi.predicate.TupleDomain;
import io.trinokylin.plugin.KylinHandle;
import io.trinokylin.plugin.KylinSessionProperties;
import io.trinokylin.plugin.KylinSessionProperties.Caller;
import io.trinokylin.plugin.alone.PluginAlone;
import io.trinokylin.plugin.alone.RawScan;
import io.trinokylin.plugin.build.BuildTables;
import io.trinokylin.plugin.build.CapturedHandle;
import io.trinokylin.plugin.expr.Condition;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.expr.Exprs;
import io.trinokylin.plugin.match.CubeAnswer;
import io.trinokylin.plugin.match.CubePlanner;
import io.trinokylin.plugin.read.CubeHandle;
import io.trinokylin.plugin.read.OutputColumn;
import io.trinokylin.plugin.source.HiveTables;
import io.trinokylin.store.task.Task;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Collects filters, projections and joins in a {@link StarHandle} until an aggregation arrives. The add-on's offers are
 * all accepted. From Trino's own planner, only what {@link PluginAlone} can also run on raw rows is.
 */
public final class Pushdown {
    private final ConnectorSession session;
    private final QueryContext context;
    private final CubePlanner planner;
    private final PluginAlone alone;
    private final Caller caller;
    private final boolean surveying;

    public Pushdown(ConnectorSession session, QueryContext context, CubePlanner planner, PluginAlone alone) {
        this.session = session;
        this.context = context;
        this.planner = planner;
        this.alone = alone;
        this.caller = KylinSessionProperties.caller(session);
        this.surveying = session.getIdentity().getExtraCredentials().containsKey(Task.SURVEY)
                && KylinSessionProperties.wanted(session).kind() == Wanted.Kind.GROUPS;
        context.offered(caller != Caller.TRINO);
    }

    /** Returns the handle as a star, if it is one or may become one. */
    private Optional<StarHandle> star(ConnectorTableHandle table) {
        if (table instanceof HiveTableHandle hive
                && caller != Caller.TRINO_AFTER_ADD_ON
                // A part is worth looking for only if a cube has fitted the query well enough to be checked for
                // freshness.
                && !(KylinSessionProperties.partWanted(session)
                        && context.listings().isEmpty())
                && (surveying
                        || context.cubesUsing(HiveTables.name(hive)).stream()
                                .anyMatch(cube -> cube.offers(
                                        KylinSessionProperties.wanted(session).kind())))) {
            return Optional.of(new StarHandle(
                    StarQuery.of(hive),
                    List.copyOf(context.hive().getColumnHandles(session, hive).values()),
                    caller == Caller.ADD_ON || surveying
                            ? Optional.empty()
                            : Optional.of(new RawScan(hive, List.of(), List.of()))));
        }
        return table instanceof StarHandle star ? Optional.of(star) : Optional.empty();
    }

    private boolean goesToHive(ConnectorTableHandle table) {
        return table instanceof HiveTableHandle && caller != Caller.ADD_ON;
    }

    public Optional<ConstraintApplicationResult<ConnectorTableHandle>> applyFilter(
            ConnectorTableHandle table, Constraint constraint) {
        if (table instanceof CubeHandle cube) {
            return narrow(cube, constraint);
        }
        return star(table)
                .flatMap(star -> star.raw().isPresent()
                        ? alone.applyFilter(context, star, table instanceof StarHandle, constraint)
                        : filter(star, constraint))
                .or(() ->
                        goesToHive(table) ? context.hive().applyFilter(session, table, constraint) : Optional.empty());
    }

    private static Optional<ConstraintApplicationResult<ConnectorTableHandle>> filter(
            StarHandle star, Constraint constraint) {
        return StarQuery.conditions(constraint.getSummary())
                .flatMap(domains -> predicates(
                                constraint.getExpression(), ExprColumn.variables(constraint.getAssignments()))
                        .map(predicates -> star.query().filter(domains).filter(predicates)))
                .filter(query -> !query.equals(star.query()))
                .map(query -> new ConstraintApplicationResult<>(
                        new StarHandle(query, star.columns(), Optional.empty()),
                        TupleDomain.all(),
                        Constant.TRUE,
                        false));
    }

    private static Optional<List<Condition>> predicates(
            ConnectorExpression expression, Function<String, Optional<Expr>> variables) {
        return Exprs.from(expression, variables)
                .map(predicate ->
                        Exprs.conjuncts(predicate).map(Condition::isTrue).toList());
    }

    /** Moves a filter on group keys below the aggregation, where it prunes. Trino still applies it. */
    private Optional<ConstraintApplicationResult<ConnectorTableHandle>> narrow(CubeHandle cube, Constraint constraint) {
        CubeAnswer answer = cube.answer();
        List<Expr> keys = answer.aggregation().keys();
        List<Condition> onKeys = constraint.getSummary().getDomains().orElse(Map.of()).entrySet().stream()
                .filter(entry -> entry.getKey() instanceof OutputColumn column && column.index() < keys.size())
                .map(entry -> new Condition(keys.get(((OutputColumn) entry.getKey()).index()), entry.getValue()))
                .toList();
        StarQuery narrower = answer.query().filter(onKeys);
        if (cube.topN().isPresent()
                || answer.aggregation().wanted().kind() == Wanted.Kind.TOP
                || narrower.equals(answer.query())) {
            return Optional.empty();
        }
        return planner.answer(context, narrower, answer.aggregation())
                .map(better -> new ConstraintApplicationResult<>(
                        CubeHandle.of(better), constraint.getSummary(), constraint.getExpression(), false));
    }

    public Optional<ProjectionApplicationResult<ConnectorTableHandle>> applyProjection(
            ConnectorTableHandle table, List<ConnectorExpression> projections, Map<String, ColumnHandle> assignments) {
        boolean computes = !projections.stream().allMatch(Variable.class::isInstance);
        return (computes || caller == Caller.ADD_ON ? star(table) : Optional.<StarHandle>empty())
                .filter(star -> star.raw().isEmpty() || alone.canProject(context, star, projections, assignments))
                .flatMap(star -> project(star, projections, assignments))
                .or(() -> goesToHive(table)
                        ? context.hive().applyProjection(session, table, projections, assignments)
                        : Optional.empty());
    }

    private static Optional<ProjectionApplicationResult<ConnectorTableHandle>> project(
            StarHandle star, List<ConnectorExpression> projections, Map<String, ColumnHandle> assignments) {
        return Exprs.from(projections, ExprColumn.variables(assignments)).map(expressions -> {
            Map<Expr, ColumnHandle> existing = new HashMap<>();
            assignments
                    .values()
                    .forEach(column ->
                            ExprColumn.expressionOf(column).ifPresent(expression -> existing.put(expression, column)));
            Map<Expr, Assignment> outputs = new LinkedHashMap<>();
            List<ConnectorExpression> variables = new ArrayList<>();
            for (Expr expression : expressions) {
                String name =
                        expression.fields().findFirst().map(Expr.Field::name).orElse("expr") + "_" + outputs.size();
                Assignment output = outputs.computeIfAbsent(
                        expression,
                        _ -> new Assignment(
                                name,
                                existing.getOrDefault(expression, new ExprColumn(expression)),
                                expression.type()));
                variables.add(new Variable(output.getVariable(), output.getType()));
            }
            StarHandle projected = new StarHandle(
                    star.query(),
                    outputs.values().stream().map(Assignment::getColumn).toList(),
                    star.raw());
            return new ProjectionApplicationResult<>(projected, variables, List.copyOf(outputs.values()), false);
        });
    }

    public Optional<JoinApplicationResult<ConnectorTableHandle>> applyJoin(
            JoinType type,
            ConnectorTableHandle left,
            ConnectorTableHandle right,
            ConnectorExpression condition,
            Map<String, ColumnHandle> leftAssignments,
            Map<String, ColumnHandle> rightAssignments) {
        Optional<Side> leftSide = star(left).map(star -> new Side(star, leftAssignments));
        Optional<Side> rightSide = star(right).map(star -> new Side(star, rightAssignments));
        if (leftSide.isEmpty() || rightSide.isEmpty() || type == JoinType.FULL_OUTER) {
            return Optional.empty();
        }
        boolean outer = type != JoinType.INNER;
        Optional<JoinApplicationResult<ConnectorTableHandle>> result = type == JoinType.RIGHT_OUTER
                ? Optional.empty()
                : join(leftSide.get(), rightSide.get(), condition, outer);
        return result.or(() -> type == JoinType.LEFT_OUTER
                ? Optional.empty()
                : join(rightSide.get(), leftSide.get(), condition, outer)
                        .map(swapped -> new JoinApplicationResult<>(
                                swapped.getTableHandle(),
                                swapped.getRightColumnHandles(),
                                swapped.getLeftColumnHandles(),
                                swapped.isPrecalculateStatistics())));
    }

    private record Side(StarHandle star, Map<String, ColumnHandle> assignments) {
        Stream<Optional<Expr>> used() {
            return assignments.values().stream().map(ExprColumn::expressionOf);
        }
    }

    private Optional<JoinApplicationResult<ConnectorTableHandle>> join(
            Side first, Side second, ConnectorExpression condition, boolean outer) {
        StarQuery query = first.star().query();
        // On the outer side, only an expression that is NULL for NULL can be computed after the join instead of before
        // it.
        if (first.used().anyMatch(Optional::isEmpty)
                || second.used()
                        .anyMatch(used ->
                                used.isEmpty() || (outer && !(Exprs.unwiden(used.get()) instanceof Expr.Field)))) {
            return Optional.empty();
        }
        Map<ColumnHandle, ColumnHandle> kept = Maps.toMap(first.star().columns(), column -> column);
        Map<ColumnHandle, ColumnHandle> moved = Maps.toMap(
                second.star().columns(),
                column -> new ExprColumn(
                        ExprColumn.expressionOf(column).orElseThrow().replace(query::joined)));
        Map<String, ColumnHandle> assignments = new HashMap<>(first.assignments());
        second.assignments().forEach((name, column) -> assignments.put(name, requireNonNull(moved.get(column))));
        List<ColumnHandle> columns =
                Stream.concat(kept.values().stream(), moved.values().stream()).toList();
        return predicates(condition, ExprColumn.variables(assignments))
                .flatMap(on -> query.join(second.star().query(), on, outer))
                .map(joined -> new StarHandle(joined, columns, first.star().raw()))
                .flatMap(star -> star.raw().isPresent()
                        ? alone.join(context, star, second.star(), assignments.values())
                        : Optional.of(star))
                .map(star -> new JoinApplicationResult<>(
                        star, kept, moved, star.raw().isPresent()));
    }

    public Optional<AggregationApplicationResult<ConnectorTableHandle>> applyAggregation(
            ConnectorTableHandle table,
            List<AggregateFunction> calls,
            Map<String, ColumnHandle> assignments,
            List<List<ColumnHandle>> groupingSets) {
        List<ColumnHandle> groupBy = groupingSets.getFirst();
        return star(table)
                .filter(_ -> groupingSets.size() == 1)
                .flatMap(star -> Aggregation.from(groupBy, calls, assignments, KylinSessionProperties.wanted(session))
                        .flatMap(aggregation -> accept(star, aggregation)))
                .map(handle -> {
                    List<Assignment> outputs = handle.columns().stream()
                            .map(OutputColumn.class::cast)
                            .map(column -> new Assignment("cube_" + column.index(), column, column.type()))
                            .toList();
                    Map<ColumnHandle, ColumnHandle> keys = IntStream.range(0, groupBy.size())
                            .boxed()
                            .collect(toImmutableMap(
                                    groupBy::get, index -> outputs.get(index).getColumn(), (first, _) -> first));
                    List<ConnectorExpression> results = outputs.stream()
                            .skip(groupBy.size())
                            .<ConnectorExpression>map(output -> new Variable(output.getVariable(), output.getType()))
                            .toList();
                    return new AggregationApplicationResult<>(handle, results, outputs, keys, false);
                });
    }

    private Optional<? extends KylinHandle> accept(StarHandle star, Aggregation aggregation) {
        if (BuildTables.owns(star.tableName())) {
            return Optional.of(CapturedHandle.of(star.query(), aggregation));
        }
        return surveying
                ? Optional.of(CapturedHandle.demandOf(star.query(), aggregation))
                : answer(star.query(), aggregation);
    }

    private Optional<CubeHandle> answer(StarQuery query, Aggregation aggregation) {
        if (!KylinSessionProperties.partWanted(session)) {
            return planner.answer(context, query, aggregation).map(CubeHandle::of);
        }
        return context.required()
                ? Optional.empty()
                : planner.parts().answer(context, query, aggregation).map(CubeHandle::of);
    }

    public void validateScan(ConnectorTableHandle table) {
        if (table instanceof StarHandle star) {
            if (surveying) {
                throw new TrinoException(
                        NOT_SUPPORTED,
                        "without the planner add-on, Trino offers the connector no aggregation of this shape");
            }
            RawScan raw = star.raw()
                    .orElseThrow(() -> new TrinoException(
                            NOT_SUPPORTED,
                            BuildTables.owns(star.tableName())
                                    ? "Trino does not offer this expression to connectors whole, so no query could match it. CASE and IF need the planner add-on; lambdas, TRY and catalog functions are never offered"
                                    : "The session property cube_offer belongs to the planner add-on. Reset it"));
            validateScan(raw.table());
        } else if (table instanceof CubeHandle cube) {
            // The add-on sets the property only for its own calls, and this is not one of them.
            if (caller == Caller.ADD_ON) {
                throw new TrinoException(
                        NOT_SUPPORTED, "The session property cube_offer belongs to the planner add-on. Reset it");
            }
            context.outcomes().answered(cube.answer());
        } else if (table instanceof HiveTableHandle hive && !BuildTables.isTask(session)) {
            // A task needs no partition filter. One with a false token gets no splits.
            context.hive().validateScan(session, hive);
            context.checkRawRead(
                    HiveTables.name(hive),
                    !context.offered()
                            ? "Trino offered the connector no aggregation of it. Without the planner add-on that needs bare columns above the joins: query the model's view in kylin_models"
                            : "the query does not aggregate it, or does so in a shape that cannot be offered to a cube, such as over a table that is in no model");
        }
    }
}
