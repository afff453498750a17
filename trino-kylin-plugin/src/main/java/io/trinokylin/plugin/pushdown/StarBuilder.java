package io.trinokylin.plugin.pushdown;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.trino.spi.connector.AggregateFunction;
import io.trino.spi.connector.AggregationApplicationResult;
import io.trino.spi.connector.Assignment;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.ConstraintApplicationResult;
import io.trino.spi.connector.JoinApplicationResult;
import io.trino.spi.connector.ProjectionApplicationResult;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.Constant;
import io.trino.spi.expression.Variable;
import io.trino.spi.predicate.TupleDomain;
import io.trinokylin.plugin.expr.Condition;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.expr.Exprs;
import io.trinokylin.plugin.query.Aggregation;
import io.trinokylin.plugin.query.ExprColumn;
import io.trinokylin.plugin.query.ResultShape;
import io.trinokylin.plugin.query.StarHandle;
import io.trinokylin.plugin.query.StarQuery;
import io.trinokylin.plugin.read.OutputColumn;
import io.trinokylin.plugin.source.ColumnExpressions;
import io.trinokylin.plugin.source.Source;
import io.trinokylin.plugin.source.SourceFormat;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Translates pushdown calls into a {@link StarHandle} and an {@link Aggregation}. It returns nothing for what those
 * cannot express, and knows nothing of cubes.
 */
public record StarBuilder(ColumnExpressions columns) {
    /** Returns the star that a scan of the source stands for. */
    public StarHandle open(Source source, ConnectorTableHandle scan) {
        SourceFormat format = columns.format();
        return new StarHandle(
                StarQuery.of(format.name(scan), scan)
                        .filter(columns.conditions(format.enforcedFilter(scan)).orElseThrow()),
                List.copyOf(source.metadata()
                        .getColumnHandles(source.session(), scan)
                        .values()));
    }

    /** Takes all of a filter, unless it adds nothing. */
    public Optional<ConstraintApplicationResult<ConnectorTableHandle>> filter(StarHandle star, Constraint constraint) {
        Optional<List<Condition>> domains = columns.conditions(constraint.getSummary());
        Optional<List<Condition>> predicates = predicates(constraint.getExpression(), constraint.getAssignments());
        if (domains.isEmpty() || predicates.isEmpty()) {
            return Optional.empty();
        }
        StarQuery query = star.query().filter(domains.get()).filter(predicates.get());
        return query.equals(star.query())
                ? Optional.empty()
                : Optional.of(new ConstraintApplicationResult<>(
                        new StarHandle(query, star.columns()), TupleDomain.all(), Constant.TRUE, false));
    }

    private Optional<List<Condition>> predicates(
            ConnectorExpression expression, Map<String, ColumnHandle> assignments) {
        return Exprs.from(expression, columns.variables(assignments))
                .map(predicate ->
                        Exprs.conjuncts(predicate).map(Condition::isTrue).toList());
    }

    /** Makes each projection a column. The result's handle is a {@link StarHandle}. */
    public Optional<ProjectionApplicationResult<ConnectorTableHandle>> project(
            StarHandle star, List<ConnectorExpression> projections, Map<String, ColumnHandle> assignments) {
        return Exprs.from(projections, columns.variables(assignments)).map(expressions -> {
            Map<Expr, ColumnHandle> existing = new HashMap<>();
            assignments
                    .values()
                    .forEach(column -> columns.of(column).ifPresent(expression -> existing.put(expression, column)));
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
            return new ProjectionApplicationResult<>(
                    new StarHandle(
                            star.query(),
                            outputs.values().stream().map(Assignment::getColumn).toList()),
                    variables,
                    List.copyOf(outputs.values()),
                    false);
        });
    }

    public static ProjectionApplicationResult<ConnectorTableHandle> withHandle(
            ProjectionApplicationResult<ConnectorTableHandle> result, ConnectorTableHandle handle) {
        return new ProjectionApplicationResult<>(
                handle, result.getProjections(), result.getAssignments(), result.isPrecalculateStatistics());
    }

    /**
     * Two stars as one.
     *
     * @param first the first side's columns, which stay as they are
     * @param second what the second side's columns are called now
     * @param used the columns that are read from both sides
     */
    public record Joined(
            StarHandle star,
            Map<ColumnHandle, ColumnHandle> first,
            Map<ColumnHandle, ColumnHandle> second,
            Collection<ColumnHandle> used) {
        public JoinApplicationResult<ConnectorTableHandle> result(
                ConnectorTableHandle handle, boolean swapped, boolean precalculateStatistics) {
            return new JoinApplicationResult<>(
                    handle, swapped ? second : first, swapped ? first : second, precalculateStatistics);
        }
    }

    /** Joins a second star to a first, by an inner join or a left one. */
    public Optional<Joined> join(
            StarHandle first,
            Map<String, ColumnHandle> firstUsed,
            StarHandle second,
            Map<String, ColumnHandle> secondUsed,
            ConnectorExpression condition,
            boolean outer) {
        // On the outer side, only an expression that is NULL for NULL can be computed after the join instead of before
        // it.
        if (firstUsed.values().stream().anyMatch(column -> columns.of(column).isEmpty())
                || secondUsed.values().stream()
                        .anyMatch(column -> columns.of(column)
                                .filter(used -> !outer || Exprs.unwiden(used) instanceof Expr.Field)
                                .isEmpty())) {
            return Optional.empty();
        }
        StarQuery query = first.query();
        Map<ColumnHandle, ColumnHandle> kept = Maps.toMap(first.columns(), column -> column);
        Map<ColumnHandle, ColumnHandle> moved = Maps.toMap(
                second.columns(),
                column -> new ExprColumn(columns.of(column).orElseThrow().replace(query::joined)));
        Map<String, ColumnHandle> assignments = new HashMap<>(firstUsed);
        secondUsed.forEach((name, column) -> assignments.put(name, requireNonNull(moved.get(column))));
        return predicates(condition, assignments)
                .flatMap(on -> query.join(second.query(), on, outer))
                .map(joined -> new Joined(
                        new StarHandle(
                                joined,
                                Stream.concat(kept.values().stream(), moved.values().stream())
                                        .toList()),
                        kept,
                        moved,
                        assignments.values()));
    }

    public Optional<Aggregation> aggregation(
            List<AggregateFunction> calls,
            Map<String, ColumnHandle> assignments,
            List<ColumnHandle> groupBy,
            ResultShape shape) {
        List<Expr> keys =
                groupBy.stream().flatMap(column -> columns.of(column).stream()).toList();
        List<Aggregation.Aggregate> aggregates = calls.stream()
                .flatMap(call -> Aggregation.Aggregate.from(call, columns.variables(assignments)).stream())
                .toList();
        return keys.size() == groupBy.size() && aggregates.size() == calls.size()
                ? Optional.of(new Aggregation(keys, aggregates, shape))
                : Optional.empty();
    }

    /** Tells Trino that a handle gives an aggregation's keys and results. */
    public static AggregationApplicationResult<ConnectorTableHandle> result(
            ConnectorTableHandle handle, Aggregation aggregation, List<ColumnHandle> groupBy) {
        List<Assignment> outputs = OutputColumn.of(aggregation).stream()
                .map(column -> new Assignment("cube_" + column.index(), column, column.type()))
                .toList();
        Map<ColumnHandle, ColumnHandle> keys = IntStream.range(0, groupBy.size())
                .boxed()
                .collect(
                        toImmutableMap(groupBy::get, index -> outputs.get(index).getColumn(), (first, _) -> first));
        List<ConnectorExpression> results = outputs.stream()
                .skip(groupBy.size())
                .<ConnectorExpression>map(output -> new Variable(output.getVariable(), output.getType()))
                .toList();
        return new AggregationApplicationResult<>(handle, results, outputs, keys, false);
    }
}
