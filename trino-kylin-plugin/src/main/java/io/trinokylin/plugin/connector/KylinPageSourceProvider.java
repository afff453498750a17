package io.trinokylin.plugin.connector;

import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.DynamicFilter;
import io.trino.spi.connector.MemoryContext;
import io.trinokylin.plugin.alone.RawDynamicFilter;
import io.trinokylin.plugin.alone.RawHandle;
import io.trinokylin.plugin.alone.RawPageSource;
import io.trinokylin.plugin.build.InputHandle;
import io.trinokylin.plugin.build.InputPageSource;
import io.trinokylin.plugin.pushdown.RemainderHandle;
import io.trinokylin.plugin.read.CubePageSource;
import io.trinokylin.plugin.read.CubeSplit;
import io.trinokylin.plugin.scan.Evaluator;
import io.trinokylin.plugin.source.SourceFormat;
import java.util.List;
import java.util.Optional;

/** Routes each split to its reader. */
record KylinPageSourceProvider(
        ConnectorPageSourceProvider source,
        SourceFormat format,
        CubePageSource.Factory cubes,
        InputPageSource.Factory inputs,
        Evaluator.Factory evaluators)
        implements ConnectorPageSourceProvider {
    @Override
    public ConnectorPageSource createPageSource(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            ConnectorSplit split,
            ConnectorTableHandle table,
            Optional<ConnectorTableCredentials> credentials,
            List<ColumnHandle> columns,
            DynamicFilter dynamicFilter,
            MemoryContext memory) {
        if (split instanceof CubeSplit cube) {
            return cubes.create(session, cube, columns, memory);
        }
        if (split instanceof InputHandle.Split input) {
            return inputs.create(session, input, columns);
        }
        if (table instanceof RawHandle raw) {
            return new RawPageSource(
                    raw,
                    format,
                    columns,
                    evaluators.create(session),
                    memory,
                    (needed, sourceMemory) -> source.createPageSource(
                            transaction,
                            session,
                            split,
                            raw.scan(),
                            credentials,
                            needed,
                            new RawDynamicFilter(dynamicFilter),
                            sourceMemory));
        }
        return source.createPageSource(
                transaction,
                session,
                split,
                table instanceof RemainderHandle remainder ? remainder.scan() : table,
                credentials,
                columns,
                dynamicFilter,
                memory);
    }

    @Override
    public long getMemoryUsage() {
        return source.getMemoryUsage();
    }
}
