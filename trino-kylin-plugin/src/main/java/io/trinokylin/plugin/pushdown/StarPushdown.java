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
import io.trinokylin.plugin.base.KylinHandle;
import io.trinokylin.plugin.base.ScanWrapper;
import io.trinokylin.plugin.query.Aggregation;
import io.trinokylin.plugin.query.ResultShape;
import io.trinokylin.plugin.query.StarHandle;
import io.trinokylin.plugin.query.StarQuery;
import io.trinokylin.plugin.source.ColumnExpressions;
import io.trinokylin.plugin.source.Source;
import io.trinokylin.store.model.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Accepts every filter, projection and join that a {@link StarHandle} can express, and leaves the aggregation to a
 * subclass. Only a caller that never scans such a handle may use it.
 */
public abstract class StarPushdown implements Pushdown {
    private final Source source;
    private final StarBuilder stars;
    private final ResultShape shape;

    protected StarPushdown(Source source, ResultShape shape) {
        this.source = source;
        this.stars = new StarBuilder(new ColumnExpressions(source.format()));
        this.shape = shape;
    }

    /** Returns whether a table of the source may be a part of a star. */
    protected abstract boolean wants(TableName table);

    /** Returns the handle that stands for an aggregation. */
    protected abstract ConnectorTableHandle accept(StarQuery query, Aggregation aggregation);

    private Optional<StarHandle> star(ConnectorTableHandle table) {
        return switch (table) {
            case StarHandle star -> Optional.of(star);
            case KylinHandle _, ScanWrapper _ -> Optional.empty();
            default -> wants(source.format().name(table)) ? Optional.of(stars.open(source, table)) : Optional.empty();
        };
    }

    @Override
    public Optional<ConstraintApplicationResult<ConnectorTableHandle>> applyFilter(
            ConnectorTableHandle table, Constraint constraint) {
        return star(table).flatMap(star -> stars.filter(star, constraint));
    }

    @Override
    public Optional<ProjectionApplicationResult<ConnectorTableHandle>> applyProjection(
            ConnectorTableHandle table, List<ConnectorExpression> projections, Map<String, ColumnHandle> assignments) {
        return star(table).flatMap(star -> stars.project(star, projections, assignments));
    }

    @Override
    public Optional<JoinApplicationResult<ConnectorTableHandle>> applyJoin(
            JoinType type, JoinSide left, JoinSide right, ConnectorExpression condition) {
        boolean swapped = type == JoinType.RIGHT_OUTER;
        JoinSide first = swapped ? right : left;
        JoinSide second = swapped ? left : right;
        Optional<StarHandle> firstStar = star(first.table());
        Optional<StarHandle> secondStar = star(second.table());
        if (firstStar.isEmpty() || secondStar.isEmpty() || type == JoinType.FULL_OUTER) {
            return Optional.empty();
        }
        return stars.join(
                        firstStar.get(),
                        first.assignments(),
                        secondStar.get(),
                        second.assignments(),
                        condition,
                        type != JoinType.INNER)
                .map(joined -> joined.result(joined.star(), swapped, false));
    }

    @Override
    public Optional<AggregationApplicationResult<ConnectorTableHandle>> applyAggregation(
            ConnectorTableHandle table,
            List<AggregateFunction> calls,
            Map<String, ColumnHandle> assignments,
            List<ColumnHandle> groupBy) {
        return star(table)
                .flatMap(star -> stars.aggregation(calls, assignments, groupBy, shape)
                        .map(aggregation ->
                                StarBuilder.result(accept(star.query(), aggregation), aggregation, groupBy)));
    }
}
