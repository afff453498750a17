package io.trinokylin.plugin.scan;

import io.trino.spi.Page;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.SourcePage;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The bookkeeping that this connector's page sources share. A subclass does a bounded amount of work per call. */
public abstract class BatchPageSource implements ConnectorPageSource {
    private boolean finished;

    private long nanos;

    /** Returns the next page, or null if there is none yet. Calls {@link #finish} when there will be no more. */
    protected abstract @Nullable Page nextPage();

    protected final void finish() {
        finished = true;
    }

    @Override
    public final @Nullable SourcePage getNextSourcePage() {
        long start = System.nanoTime();
        Page page = finished ? null : nextPage();
        nanos += System.nanoTime() - start;
        return page == null ? null : SourcePage.create(page);
    }

    @Override
    public long getReadTimeNanos() {
        return nanos;
    }

    @Override
    public boolean isFinished() {
        return finished;
    }

    @Override
    public void close() throws IOException {
        finished = true;
    }
}
