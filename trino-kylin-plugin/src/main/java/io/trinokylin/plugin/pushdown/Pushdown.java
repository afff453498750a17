package io.trinokylin.plugin.pushdown;

import io.trino.spi.connector.AggregateFunction;
import io.trino.spi.connector.AggregationApplicationResult;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.ConstraintApplicationResult;
import io.trino.spi.connector.JoinApplicationResult;
import io.trino.spi.connector.JoinType;
import io.trino.spi.connector.ProjectionApplicationResult;
import io.trino.spi.expression.ConnectorExpression;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Answers one caller's pushdown calls. Each method has the contract of its namesake in {@link ConnectorMetadata}.
 * {@link Pushdowns} chooses the implementation.
 */
public interface Pushdown {
    default Optional<ConstraintApplicationResult<ConnectorTableHandle>> applyFilter(
            ConnectorTableHandle table, Constraint constraint) {
        return Optional.empty();
    }

    default Optional<ProjectionApplicationResult<ConnectorTableHandle>> applyProjection(
            ConnectorTableHandle table, List<ConnectorExpression> projections, Map<String, ColumnHandle> assignments) {
        return Optional.empty();
    }

    default Optional<JoinApplicationResult<ConnectorTableHandle>> applyJoin(
            JoinType type, JoinSide left, JoinSide right, ConnectorExpression condition) {
        return Optional.empty();
    }

    default Optional<AggregationApplicationResult<ConnectorTableHandle>> applyAggregation(
            ConnectorTableHandle table,
            List<AggregateFunction> calls,
            Map<String, ColumnHandle> assignments,
            List<ColumnHandle> groupBy) {
        return Optional.empty();
    }

    /** One side of a join, and the columns that are read from it. */
    record JoinSide(ConnectorTableHandle table, Map<String, ColumnHandle> assignments) {}
}
