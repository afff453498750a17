package io.trinokylin.plugin;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

import io.trino.plugin.hive.HiveTableHandle;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.FixedSplitSource;
import io.trinokylin.plugin.alone.RawSplitSource;
import io.trinokylin.plugin.build.BuildTables;
import io.trinokylin.plugin.build.CapturedHandle;
import io.trinokylin.plugin.build.InputHandle;
import io.trinokylin.plugin.catalog.FileChecks;
import io.trinokylin.plugin.query.StarHandle;
import io.trinokylin.plugin.read.CubeHandle;
import io.trinokylin.plugin.read.CubeSplits;
import io.trinokylin.plugin.storage.Storage;
import java.util.Set;

/** Routes each request for splits. */
record KylinSplitManager(
        ConnectorSplitManager hive, CubeSplits cubes, BuildTables builds, FileChecks files, Storage.Factory storages)
        implements ConnectorSplitManager {
    @Override
    public ConnectorSplitSource getSplits(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            ConnectorTableHandle table,
            Set<ColumnHandle> dynamicFilterColumns,
            Constraint constraint) {
        return switch (table) {
            case CubeHandle cube -> {
                files.used(transaction, storages.open(session), cube.answer().files());
                yield new FixedSplitSource(cubes.split(cube));
            }
            case CapturedHandle _ -> throw new TrinoException(NOT_SUPPORTED, "This statement can only be explained");
            case InputHandle input -> new FixedSplitSource(input.splits());
            case StarHandle star ->
                RawSplitSource.create(
                        hive, transaction, session, star.raw().orElseThrow(), dynamicFilterColumns, constraint);
            default ->
                builds.pin(
                        transaction,
                        session,
                        (HiveTableHandle) table,
                        scan -> hive.getSplits(transaction, session, scan, dynamicFilterColumns, constraint));
        };
    }
}
