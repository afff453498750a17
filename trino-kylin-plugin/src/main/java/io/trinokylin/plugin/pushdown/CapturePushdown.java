package io.trinokylin.plugin.pushdown;

import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.ConstraintApplicationResult;
import io.trino.spi.connector.ProjectionApplicationResult;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.Variable;
import io.trinokylin.plugin.build.CapturedHandle;
import io.trinokylin.plugin.query.Aggregation;
import io.trinokylin.plugin.query.ResultShape;
import io.trinokylin.plugin.query.StarQuery;
import io.trinokylin.plugin.source.Source;
import io.trinokylin.store.model.TableName;
import io.trinokylin.store.task.Task;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Calls for a statement of the builder that is only planned. Its plan shows what the connector was offered, in a
 * {@link CapturedHandle}.
 */
final class CapturePushdown extends StarPushdown {
    private final boolean survey;
    private final Optional<Pushdown> fallback;

    /**
     * Creates the pushdown.
     *
     * @param survey whether any table is taken, to learn what a query requires of a cube. Otherwise only
     *     {@link Task#CAPTURE} is, to learn the tree of an expression
     * @param fallback present if the caller is Trino itself, for the calls that are not taken
     */
    CapturePushdown(Source source, boolean survey, Optional<Pushdown> fallback) {
        super(source, ResultShape.GROUPS);
        this.survey = survey;
        this.fallback = fallback;
    }

    @Override
    protected boolean wants(TableName table) {
        return survey;
    }

    @Override
    protected ConnectorTableHandle accept(StarQuery query, Aggregation aggregation) {
        return survey ? CapturedHandle.requirementsOf(query, aggregation) : CapturedHandle.of(query, aggregation);
    }

    @Override
    public Optional<ConstraintApplicationResult<ConnectorTableHandle>> applyFilter(
            ConnectorTableHandle table, Constraint constraint) {
        return super.applyFilter(table, constraint)
                .or(() -> fallback.flatMap(other -> other.applyFilter(table, constraint)));
    }

    @Override
    public Optional<ProjectionApplicationResult<ConnectorTableHandle>> applyProjection(
            ConnectorTableHandle table, List<ConnectorExpression> projections, Map<String, ColumnHandle> assignments) {
        if (fallback.isEmpty()) {
            return super.applyProjection(table, projections, assignments);
        }
        // Trino would offer the same bare columns for ever.
        boolean computes = !projections.stream().allMatch(Variable.class::isInstance);
        Optional<ProjectionApplicationResult<ConnectorTableHandle>> taken =
                computes ? super.applyProjection(table, projections, assignments) : Optional.empty();
        return taken.or(() -> fallback.get().applyProjection(table, projections, assignments));
    }
}
