package io.trinokylin.plugin.read;

import io.trinokylin.plugin.scan.BatchPageSource;
import java.util.OptionalLong;

/** A page source whose progress is that of its row groups. */
abstract class RowGroupPageSource extends BatchPageSource {
    final RowGroups rowGroups;

    RowGroupPageSource(RowGroups rowGroups) {
        this.rowGroups = rowGroups;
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
