package io.trinokylin.plugin.source;

import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.DynamicFilterSnapshot;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Lets a build read the files that it pinned and no others. */
final class PinnedSplitSource extends ForwardingSplitSource {
    private final FileVersions versions;
    private final Set<String> pinned;

    PinnedSplitSource(ConnectorSplitSource delegate, FileVersions versions, Set<String> pinned) {
        super(delegate);
        this.versions = versions;
        this.pinned = pinned;
    }

    @Override
    public CompletableFuture<List<ConnectorSplit>> getNextBatch(int maxSize, DynamicFilterSnapshot filter) {
        return super.getNextBatch(maxSize, filter).thenApply(splits -> {
            List<String> found = versions.of(splits);
            return IntStream.range(0, splits.size())
                    .filter(index -> pinned.contains(found.get(index)))
                    .mapToObj(splits::get)
                    .toList();
        });
    }
}
