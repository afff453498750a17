package io.trinokylin.plugin.source;

import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.predicate.TupleDomain;
import io.trinokylin.store.model.TableName;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * What differs between the connectors that this plugin can wrap. Listing, freshness, matching and building are written
 * once, on this interface and Trino's SPI.
 *
 * <p>Every handle that is passed in is the wrapped connector's own. Implementations are thread-safe. The methods that
 * take only a handle make no remote call, and work on workers too.
 */
public interface SourceFormat {
    ConnectorMetadata metadata(ConnectorTransactionHandle transaction, ConnectorSession session);

    ConnectorSplitManager splitManager();

    ConnectorPageSourceProvider pageSources();

    /** Does some reading in a transaction of its own, which has nothing cached. */
    <T> T inNewTransaction(ConnectorSession session, Function<ConnectorTransactionHandle, T> work);

    /**
     * Returns why cubes must stay off, if storage is opened as each user. A cube would show a user the totals of files
     * that they cannot open.
     */
    Optional<String> perUserStorage();

    /**
     * Returns the whole table that a scan reads some of, at the version that the scan reads.
     *
     * @throws TrinoException with {@code KYLIN_UNUSABLE_TABLE} if the table's files do not tell when its rows change
     */
    SourceTable table(ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorTableHandle scan);

    TableName name(ConnectorTableHandle scan);

    /** Returns the visible columns by name, in the table's order. */
    Map<String, ColumnHandle> columns(ConnectorTableHandle scan);

    /** Returns the columns that the query is known to read. */
    Set<? extends ColumnHandle> projectedColumns(ConnectorTableHandle scan);

    /**
     * Returns the filter that all of the scan's rows are sure to pass. The scan gives every row of the table that
     * passes it and any other filter that Trino still applies.
     */
    TupleDomain<ColumnHandle> enforcedFilter(ConnectorTableHandle scan);

    Partitioning partitioning(ConnectorTableHandle scan);

    ColumnMetadata describe(ColumnHandle column);

    /** Returns false for a field of a nested column. */
    boolean isWholeColumn(ColumnHandle column);
}
