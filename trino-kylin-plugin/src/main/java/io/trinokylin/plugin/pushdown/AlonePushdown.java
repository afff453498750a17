package io.trinokylin.plugin.pushdown;

import io.trino.spi.connector.AggregateFunction;
import io.trino.spi.connector.AggregationApplicationResult;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.ConstraintApplicationResult;
import io.trino.spi.connector.JoinApplicationResult;
import io.trino.spi.connector.JoinType;
import io.trino.spi.connector.ProjectionApplicationResult;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.Variable;
import io.trino.spi.predicate.TupleDomain;
import io.trinokylin.plugin.alone.AloneRules;
import io.trinokylin.plugin.alone.RawDynamicFilter;
import io.trinokylin.plugin.alone.RawHandle;
import io.trinokylin.plugin.base.KylinColumn;
import io.trinokylin.plugin.base.KylinHandle;
import io.trinokylin.plugin.base.ScanWrapper;
import io.trinokylin.plugin.expr.Condition;
import io.trinokylin.plugin.expr.Exprs;
import io.trinokylin.plugin.planning.CubePlanner;
import io.trinokylin.plugin.planning.QueryContext;
import io.trinokylin.plugin.query.Aggregation;
import io.trinokylin.plugin.query.ResultShape;
import io.trinokylin.plugin.query.StarHandle;
import io.trinokylin.plugin.query.StarQuery;
import io.trinokylin.plugin.scan.Evaluator;
import io.trinokylin.plugin.source.ColumnExpressions;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Trino's own calls, on a server without the add-on. What is accepted cannot be taken back, so it is only what a
 * {@link RawHandle} can also run on the source's rows.
 */
final class AlonePushdown implements Pushdown {
    private final QueryContext context;
    private final CubePlanner planner;
    private final Pushdown fallback;
    private final StarBuilder stars;
    private final AloneRules rules;

    AlonePushdown(QueryContext context, CubePlanner planner, Evaluator.Factory evaluators, Pushdown fallback) {
        this.context = context;
        this.planner = planner;
        this.fallback = fallback;
        this.stars = new StarBuilder(new ColumnExpressions(context.source().format()));
        this.rules = new AloneRules(context, planner, evaluators, stars.columns());
    }

    /** Returns the handle as a raw scan, if it is one or may become one. */
    private Optional<RawHandle> raw(ConnectorTableHandle table) {
        return switch (table) {
            case RawHandle raw -> Optional.of(raw);
            case KylinHandle _, ScanWrapper _ -> Optional.empty();
            default ->
                context.cubesUsing(context.source().format().name(table)).isEmpty()
                        ? Optional.empty()
                        : Optional.of(new RawHandle(stars.open(context.source(), table), table, List.of(), List.of()));
        };
    }

    @Override
    public Optional<ConstraintApplicationResult<ConnectorTableHandle>> applyFilter(
            ConnectorTableHandle table, Constraint constraint) {
        Optional<RawHandle> found = raw(table);
        Optional<List<Condition>> conditions =
                found.flatMap(_ -> stars.columns().conditions(constraint.getSummary()));
        if (conditions.isEmpty() || (!(table instanceof RawHandle) && !rules.isWorthFiltering(table, constraint))) {
            return fallback.applyFilter(table, constraint);
        }
        // The source still prunes partitions and row groups, by the expression too if that is over its own columns.
        RawHandle raw = found.orElseThrow();
        TupleDomain<ColumnHandle> domains = RawDynamicFilter.sourceDomains(constraint.getSummary());
        boolean sourceOnly = constraint.getAssignments().values().stream().noneMatch(KylinColumn.class::isInstance);
        StarQuery query = raw.star().query().filter(conditions.get());
        RawHandle filtered = raw.withScan(context.source()
                        .prune(
                                raw.scan(),
                                sourceOnly
                                        ? new Constraint(
                                                domains, constraint.getExpression(), constraint.getAssignments())
                                        : new Constraint(domains)))
                .filter(conditions.get())
                .withStar(new StarHandle(query, raw.columns()));
        if (filtered.equals(table) && constraint.getSummary().isAll()) {
            return Optional.empty();
        }
        return Optional.of(new ConstraintApplicationResult<>(
                filtered,
                TupleDomain.all(),
                constraint.getExpression(),
                !query.equals(raw.star().query())));
    }

    @Override
    public Optional<ProjectionApplicationResult<ConnectorTableHandle>> applyProjection(
            ConnectorTableHandle table, List<ConnectorExpression> projections, Map<String, ColumnHandle> assignments) {
        Optional<RawHandle> raw =
                projections.stream().allMatch(Variable.class::isInstance) ? Optional.empty() : raw(table);
        if (raw.isEmpty()
                || Exprs.from(projections, stars.columns().variables(assignments))
                        .filter(expressions -> rules.canProject(raw.get(), expressions))
                        .isEmpty()) {
            return fallback.applyProjection(table, projections, assignments);
        }
        return stars.project(raw.get().star(), projections, assignments)
                .map(result -> StarBuilder.withHandle(result, raw.get().withStar((StarHandle) result.getHandle())));
    }

    @Override
    public Optional<JoinApplicationResult<ConnectorTableHandle>> applyJoin(
            JoinType type, JoinSide left, JoinSide right, ConnectorExpression condition) {
        return switch (type) {
            case INNER ->
                join(left, right, condition, false, false).or(() -> join(right, left, condition, false, true));
            case LEFT_OUTER -> join(left, right, condition, true, false);
            case RIGHT_OUTER -> join(right, left, condition, true, true);
            case FULL_OUTER -> Optional.empty();
        };
    }

    private Optional<JoinApplicationResult<ConnectorTableHandle>> join(
            JoinSide fact, JoinSide lookup, ConnectorExpression condition, boolean outer, boolean swapped) {
        Optional<RawHandle> first = raw(fact.table());
        Optional<RawHandle> second = raw(lookup.table());
        if (first.isEmpty() || second.isEmpty()) {
            return Optional.empty();
        }
        return stars.join(
                        first.get().star(),
                        fact.assignments(),
                        second.get().star(),
                        lookup.assignments(),
                        condition,
                        outer)
                .flatMap(joined -> rules.join(first.get().withStar(joined.star()), second.get(), joined.used())
                        .map(raw -> joined.result(raw, swapped, true)));
    }

    @Override
    public Optional<AggregationApplicationResult<ConnectorTableHandle>> applyAggregation(
            ConnectorTableHandle table,
            List<AggregateFunction> calls,
            Map<String, ColumnHandle> assignments,
            List<ColumnHandle> groupBy) {
        Optional<RawHandle> raw = raw(table);
        Optional<Aggregation> aggregation =
                raw.flatMap(_ -> stars.aggregation(calls, assignments, groupBy, ResultShape.GROUPS));
        if (aggregation.isEmpty()) {
            return Optional.empty();
        }
        return planner.whole(context, raw.orElseThrow().star().query(), aggregation.get())
                .answer()
                .map(answer -> StarBuilder.result(CubeHandle.of(answer), aggregation.get(), groupBy));
    }
}
