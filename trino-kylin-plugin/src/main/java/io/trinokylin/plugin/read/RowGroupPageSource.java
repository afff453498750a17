package io.trinokylin.plugin.read;

import io.trino.spi.Page;
import io.trino.spi.connector.MemoryContext;
import io.trinokylin.plugin.scan.BatchPageSource;
import java.io.IOException;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A page source whose progress is that of its row groups, and that tells Trino of all the memory that it holds. */
abstract class RowGroupPageSource extends BatchPageSource {
    final RowGroups rowGroups;

    private final MemoryContext memory;
    private long reservation;

    /**
     * Creates a page source that reserves so many bytes before it reads anything. Trino holds it back while the node
     * has no room for them.
     */
    RowGroupPageSource(RowGroups rowGroups, MemoryContext memory, long reservation) {
        this.rowGroups = rowGroups;
        this.memory = memory;
        this.reservation = reservation;
    }

    abstract @Nullable Page step();

    abstract long retainedBytes();

    @Override
    protected final @Nullable Page nextPage() {
        if (reservation > 0) {
            memory.setBytes(reservation);
            reservation = 0;
            return null;
        }
        Page page = step();
        memory.setBytes(retainedBytes() + rowGroups.retainedBytes());
        return page;
    }

    @Override
    public void close() throws IOException {
        super.close();
        rowGroups.close();
    }

    @Override
    public long getCompletedBytes() {
        return rowGroups.bytesRead();
    }

    @Override
    public OptionalLong getCompletedPositions() {
        return OptionalLong.of(rowGroups.rowsRead());
    }
}
