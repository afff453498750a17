package io.trinokylin.plugin.alone;

import io.trino.plugin.hive.HiveColumnHandle;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.DynamicFilterSnapshot;
import io.trinokylin.plugin.source.ForwardingSplitSource;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Hive's splits for a raw scan. Hive is shown the dynamic filters on its own columns, and no others. */
public final class RawSplitSource extends ForwardingSplitSource {
    private RawSplitSource(ConnectorSplitSource delegate) {
        super(delegate);
    }

    public static ConnectorSplitSource create(
            ConnectorSplitManager hive,
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            RawScan scan,
            Set<ColumnHandle> dynamicFilterColumns,
            Constraint constraint) {
        boolean hiveOnly = constraint.getAssignments().values().stream().allMatch(HiveColumnHandle.class::isInstance);
        return new RawSplitSource(hive.getSplits(
                transaction,
                session,
                scan.table(),
                RawDynamicFilter.hiveColumns(dynamicFilterColumns),
                hiveOnly ? constraint : Constraint.alwaysTrue()));
    }

    @Override
    public CompletableFuture<List<ConnectorSplit>> getNextBatch(int maxSize, DynamicFilterSnapshot filter) {
        return super.getNextBatch(
                maxSize,
                new DynamicFilterSnapshot(
                        RawDynamicFilter.hiveDomains(filter.currentPredicate()), filter.isComplete()));
    }
}
