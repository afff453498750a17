package io.trinokylin.plugin.source;

import static io.airlift.concurrent.MoreFutures.getFutureValue;
import static java.util.Objects.requireNonNull;

import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.DynamicFilter;
import io.trino.spi.connector.DynamicFilterSnapshot;
import io.trino.spi.connector.MemoryContext;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.TupleDomain;
import io.trinokylin.store.task.Task;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Reads a few of the source's files on the coordinator, while a query is planned. */
public final class SourceRows {
    private static final int SPLITS_PER_BATCH = 100;

    private SourceRows() {}

    /**
     * Passes on each page of some columns of the files. Fails if one of the files is gone.
     *
     * @param reader returns false to stop
     * @return whether all rows were read
     */
    public static boolean read(
            Source source,
            ConnectorTableHandle table,
            Task.Pin files,
            List<String> names,
            Predicate<SourcePage> reader) {
        ConnectorTableHandle scan = source.table(table).scan(TupleDomain.all());
        Map<String, ColumnHandle> handles = source.format().columns(table);
        List<ColumnHandle> columns = names.stream()
                .<ColumnHandle>map(name -> requireNonNull(handles.get(name)))
                .toList();
        Optional<ConnectorTableCredentials> credentials = source.metadata().getTableCredentials(source.session(), scan);
        try (ConnectorSplitSource splits = SourceLister.pin(source, scan, files, source::splits)) {
            do {
                for (ConnectorSplit split :
                        getFutureValue(splits.getNextBatch(SPLITS_PER_BATCH, DynamicFilterSnapshot.EMPTY))) {
                    if (!read(
                            source.format()
                                    .pageSources()
                                    .createPageSource(
                                            source.transaction(),
                                            source.session(),
                                            split,
                                            scan,
                                            credentials,
                                            columns,
                                            DynamicFilter.EMPTY,
                                            MemoryContext.NO_LIMIT),
                            reader)) {
                        return false;
                    }
                }
            } while (!splits.isFinished());
        }
        return true;
    }

    private static boolean read(ConnectorPageSource pages, Predicate<SourcePage> reader) {
        try (pages) {
            while (!pages.isFinished()) {
                getFutureValue(pages.isBlocked());
                SourcePage page = pages.getNextSourcePage();
                if (page != null && page.getPositionCount() > 0 && !reader.test(page)) {
                    return false;
                }
            }
            return true;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
