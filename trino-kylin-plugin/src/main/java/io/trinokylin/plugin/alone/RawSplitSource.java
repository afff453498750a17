package io.trinokylin.plugin.alone;

import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.DynamicFilterSnapshot;
import io.trinokylin.plugin.base.KylinColumn;
import io.trinokylin.plugin.source.ForwardingSplitSource;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** The source's splits for a raw scan. The source is shown the dynamic filters on its own columns, and no others. */
public final class RawSplitSource extends ForwardingSplitSource {
    private RawSplitSource(ConnectorSplitSource delegate) {
        super(delegate);
    }

    public static ConnectorSplitSource create(
            ConnectorSplitManager source,
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            ConnectorTableHandle scan,
            Set<ColumnHandle> dynamicFilterColumns,
            Constraint constraint) {
        boolean sourceOnly = constraint.getAssignments().values().stream().noneMatch(KylinColumn.class::isInstance);
        return new RawSplitSource(source.getSplits(
                transaction,
                session,
                scan,
                RawDynamicFilter.sourceColumns(dynamicFilterColumns),
                sourceOnly ? constraint : Constraint.alwaysTrue()));
    }

    @Override
    public CompletableFuture<List<ConnectorSplit>> getNextBatch(int maxSize, DynamicFilterSnapshot filter) {
        return super.getNextBatch(
                maxSize,
                new DynamicFilterSnapshot(
                        RawDynamicFilter.sourceDomains(filter.currentPredicate()), filter.isComplete()));
    }
}
