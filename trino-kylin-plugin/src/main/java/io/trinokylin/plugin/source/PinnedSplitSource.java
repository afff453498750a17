package io.trinokylin.plugin.source;

import io.trino.plugin.hive.HiveSplit;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.DynamicFilterSnapshot;
import io.trinokylin.plugin.KylinErrorCode;
import io.trinokylin.store.model.TableName;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Lets a build read the files that it pinned and no others, and fails it if one of them is gone. */
final class PinnedSplitSource extends ForwardingSplitSource {
    private final TableName table;
    private final FileVersions versions;
    private final Set<String> pinned;
    private final Set<String> seen = ConcurrentHashMap.newKeySet();

    PinnedSplitSource(ConnectorSplitSource delegate, TableName table, FileVersions versions, Set<String> pinned) {
        super(delegate);
        this.table = table;
        this.versions = versions;
        this.pinned = pinned;
    }

    @Override
    public CompletableFuture<List<ConnectorSplit>> getNextBatch(int maxSize, DynamicFilterSnapshot filter) {
        return super.getNextBatch(maxSize, filter)
                .thenApply(splits -> splits.stream().filter(this::admit).toList());
    }

    private boolean admit(ConnectorSplit split) {
        String version = versions.of((HiveSplit) split);
        if (pinned.contains(version)) {
            seen.add(version);
        }
        return pinned.contains(version);
    }

    @Override
    public boolean isFinished() {
        boolean finished = super.isFinished();
        if (finished && seen.size() < pinned.size()) {
            throw new TrinoException(
                    KylinErrorCode.KYLIN_SOURCE_CHANGED, "Table %s changed while it was being read".formatted(table));
        }
        return finished;
    }
}
