package io.trinokylin.plugin.source;

import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.ConstraintApplicationResult;
import io.trinokylin.plugin.base.KylinErrorCode;
import io.trinokylin.plugin.base.TableNames;
import io.trinokylin.store.model.TableName;
import java.util.Optional;
import java.util.Set;

/** The source, as one transaction and user see it. */
public record Source(SourceFormat format, ConnectorTransactionHandle transaction, ConnectorSession session) {
    public ConnectorMetadata metadata() {
        return format.metadata(transaction, session);
    }

    public SourceTable table(ConnectorTableHandle scan) {
        return format.table(transaction, session, scan);
    }

    /** Returns a scan of a table's current version, if there is such a table. */
    public Optional<ConnectorTableHandle> find(TableName name) {
        return Optional.ofNullable(
                metadata().getTableHandle(session, TableNames.toTrino(name), Optional.empty(), Optional.empty()));
    }

    public ConnectorTableHandle scan(TableName name) {
        return find(name)
                .orElseThrow(() -> new TrinoException(
                        KylinErrorCode.KYLIN_UNUSABLE_TABLE,
                        "Table %s does not exist. Check its schema and its name".formatted(name)));
    }

    /**
     * Returns a scan that skips the partitions and row groups that a filter rules out. It may still give other rows.
     */
    public ConnectorTableHandle prune(ConnectorTableHandle scan, Constraint filter) {
        return metadata()
                .applyFilter(session, scan, filter)
                .map(ConstraintApplicationResult::getHandle)
                .orElse(scan);
    }

    ConnectorSplitSource splits(ConnectorTableHandle scan) {
        return format.splitManager().getSplits(transaction, session, scan, Set.of(), Constraint.alwaysTrue());
    }
}
