package io.trinokylin.plugin.pushdown;

import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.ConstraintApplicationResult;
import io.trino.spi.connector.ProjectionApplicationResult;
import io.trino.spi.expression.ConnectorExpression;
import io.trinokylin.plugin.base.KylinHandle;
import io.trinokylin.plugin.expr.Condition;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.match.CubeAnswer;
import io.trinokylin.plugin.planning.CubePlanner;
import io.trinokylin.plugin.planning.QueryContext;
import io.trinokylin.plugin.query.ResultShape;
import io.trinokylin.plugin.query.StarQuery;
import io.trinokylin.plugin.read.OutputColumn;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Trino's own calls, once no more is to be offered to a cube. They go to the source, or narrow an answer that a cube
 * has already given.
 */
record SourcePushdown(QueryContext context, CubePlanner planner) implements Pushdown {
    @Override
    public Optional<ConstraintApplicationResult<ConnectorTableHandle>> applyFilter(
            ConnectorTableHandle table, Constraint constraint) {
        return switch (table) {
            case CubeHandle cube -> narrow(cube, constraint);
            case RemainderHandle remainder ->
                applyFilter(remainder.scan(), constraint).map(result -> result.transform(remainder::withScan));
            case KylinHandle _ -> Optional.empty();
            default -> context.source().metadata().applyFilter(context.session(), table, constraint);
        };
    }

    @Override
    public Optional<ProjectionApplicationResult<ConnectorTableHandle>> applyProjection(
            ConnectorTableHandle table, List<ConnectorExpression> projections, Map<String, ColumnHandle> assignments) {
        return switch (table) {
            case RemainderHandle remainder ->
                applyProjection(remainder.scan(), projections, assignments)
                        .map(result -> StarBuilder.withHandle(result, remainder.withScan(result.getHandle())));
            case KylinHandle _ -> Optional.empty();
            default -> context.source().metadata().applyProjection(context.session(), table, projections, assignments);
        };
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
                || answer.aggregation().shape().kind() == ResultShape.Kind.TOP
                || !answer.remainder().isEmpty()
                || narrower.equals(answer.query())) {
            return Optional.empty();
        }
        return planner.whole(context, narrower, answer.aggregation())
                .answer()
                .map(better -> new ConstraintApplicationResult<>(
                        CubeHandle.of(better), constraint.getSummary(), constraint.getExpression(), false));
    }
}
