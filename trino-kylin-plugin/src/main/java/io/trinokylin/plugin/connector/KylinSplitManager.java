package io.trinokylin.plugin.connector;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

import io.trino.spi.TrinoException;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.FixedSplitSource;
import io.trino.spi.function.table.ConnectorTableFunctionHandle;
import io.trinokylin.plugin.alone.RawHandle;
import io.trinokylin.plugin.alone.RawSplitSource;
import io.trinokylin.plugin.build.BuildTables;
import io.trinokylin.plugin.build.CapturedHandle;
import io.trinokylin.plugin.build.InputHandle;
import io.trinokylin.plugin.catalog.FileChecks;
import io.trinokylin.plugin.pushdown.CubeHandle;
import io.trinokylin.plugin.pushdown.CubeSplits;
import io.trinokylin.plugin.pushdown.RemainderHandle;
import io.trinokylin.plugin.source.Source;
import io.trinokylin.plugin.source.SourceFormat;
import io.trinokylin.plugin.source.SourceLister;
import io.trinokylin.plugin.storage.Storage;
import java.util.Set;
import java.util.function.Function;

/** Routes each request for splits. */
record KylinSplitManager(
        ConnectorSplitManager source,
        SourceFormat format,
        CubeSplits cubes,
        BuildTables builds,
        FileChecks files,
        Storage.Factory storages)
        implements ConnectorSplitManager {
    @Override
    public ConnectorSplitSource getSplits(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            ConnectorTableHandle table,
            Set<ColumnHandle> dynamicFilterColumns,
            Constraint constraint) {
        Function<ConnectorTableHandle, ConnectorSplitSource> splits =
                scan -> source.getSplits(transaction, session, scan, dynamicFilterColumns, constraint);
        return switch (table) {
            case CubeHandle cube -> {
                files.used(transaction, storages.open(session), cube.answer().files());
                yield new FixedSplitSource(cubes.split(cube));
            }
            case CapturedHandle _ -> throw new TrinoException(NOT_SUPPORTED, "This statement can only be explained");
            case InputHandle input -> new FixedSplitSource(input.splits());
            case RawHandle raw ->
                RawSplitSource.create(source, transaction, session, raw.scan(), dynamicFilterColumns, constraint);
            case RemainderHandle remainder ->
                SourceLister.pin(new Source(format, transaction, session), remainder.scan(), remainder.files(), splits);
            default ->
                builds.pinOf(session, format.name(table))
                        .map(pin -> SourceLister.pin(new Source(format, transaction, session), table, pin, splits))
                        .orElseGet(() -> splits.apply(table));
        };
    }

    @Override
    public ConnectorSplitSource getSplits(
            ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorTableFunctionHandle function) {
        return source.getSplits(transaction, session, function);
    }
}
