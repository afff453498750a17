package io.trinokylin.plugin.source;

import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.DynamicFilterSnapshot;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Lets a scan read the files that it is pinned to and no others. */
final class PinnedSplitSource extends ForwardingSplitSource {
    private final Function<List<ConnectorSplit>, List<FileListing.File>> identifier;
    private final Set<String> pinned;

    PinnedSplitSource(
            ConnectorSplitSource delegate,
            Function<List<ConnectorSplit>, List<FileListing.File>> identifier,
            Set<String> pinned) {
        super(delegate);
        this.identifier = identifier;
        this.pinned = pinned;
    }

    @Override
    public CompletableFuture<List<ConnectorSplit>> getNextBatch(int maxSize, DynamicFilterSnapshot filter) {
        return super.getNextBatch(maxSize, filter).thenApply(splits -> {
            List<FileListing.File> found = identifier.apply(splits);
            return IntStream.range(0, splits.size())
                    .filter(index -> pinned.contains(found.get(index).version()))
                    .mapToObj(splits::get)
                    .toList();
        });
    }
}
