package io.trinokylin.plugin.source;

import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.DynamicFilterSnapshot;
import io.trino.spi.metrics.Metrics;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Passes every call on to the source's split source. */
public abstract class ForwardingSplitSource implements ConnectorSplitSource {
    private final ConnectorSplitSource delegate;

    protected ForwardingSplitSource(ConnectorSplitSource delegate) {
        this.delegate = delegate;
    }

    @Override
    public CompletableFuture<List<ConnectorSplit>> getNextBatch(int maxSize, DynamicFilterSnapshot filter) {
        return delegate.getNextBatch(maxSize, filter);
    }

    @Override
    public boolean isFinished() {
        return delegate.isFinished();
    }

    @Override
    public long getRequestedDynamicFilterWaitTimeoutMillis() {
        return delegate.getRequestedDynamicFilterWaitTimeoutMillis();
    }

    @Override
    public Metrics getMetrics() {
        return delegate.getMetrics();
    }

    @Override
    public void close() {
        delegate.close();
    }

    @Override
    public Optional<List<Object>> getTableExecuteSplitsInfo() {
        return delegate.getTableExecuteSplitsInfo();
    }
}
