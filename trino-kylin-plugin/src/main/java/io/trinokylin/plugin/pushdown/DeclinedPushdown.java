package io.trinokylin.plugin.pushdown;

import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ProjectionApplicationResult;
import io.trino.spi.expression.ConnectorExpression;
import io.trinokylin.plugin.base.KylinHandle;
import io.trinokylin.plugin.base.ScanWrapper;
import io.trinokylin.plugin.planning.QueryContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The add-on's word on why it offered no aggregation over a table. It is kept for {@code explain} and the query log.
 */
record DeclinedPushdown(QueryContext context, String reason) implements Pushdown {
    @Override
    public Optional<ProjectionApplicationResult<ConnectorTableHandle>> applyProjection(
            ConnectorTableHandle table, List<ConnectorExpression> projections, Map<String, ColumnHandle> assignments) {
        if (!(table instanceof KylinHandle || table instanceof ScanWrapper)) {
            context.outcomes().declined(context.source().format().name(table), reason);
        }
        return Optional.empty();
    }
}
