package io.trinokylin.plugin.source;

import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.predicate.TupleDomain;
import io.trinokylin.store.model.TableName;
import io.trinokylin.store.segment.SchemaFingerprint;
import io.trinokylin.store.task.Task;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** One table of the source, at one version, as one transaction and user see it. */
public interface SourceTable {
    TableName name();

    /** Returns a value that is equal for two tables if one listing can stand for both. */
    Object identity();

    /** Returns all that decides how the table's bytes become values, apart from what is in its files' versions. */
    SchemaFingerprint fingerprint();

    Partitioning partitioning();

    /** Returns the names of all partitions, from metadata alone. */
    List<String> partitionNames();

    /**
     * Returns the hidden columns whose values, joined by {@link Task#FILE_KEY_SEPARATOR}, are the
     * {@link FileListing.File#key} of a row's file.
     */
    List<String> fileColumns();

    /** Returns a scan that reads no column, of the partitions whose keys are in some domains. */
    ConnectorTableHandle scan(TupleDomain<String> partitions);

    /** Fails with the source's own error if it would refuse a query that scans these partitions. */
    void validateScan(TupleDomain<String> partitions);

    /** Narrows a scan of this table to the named partitions. No other partition may be listed for it. */
    ConnectorTableHandle onlyPartitions(ConnectorTableHandle scan, Set<String> partitions);

    /**
     * Returns a function that gives the file of each of a batch of this table's splits. It serves one listing, and may
     * cache.
     */
    Function<List<ConnectorSplit>, List<FileListing.File>> fileIdentifier();
}
