package io.trinokylin.plugin.connector;

import io.trino.plugin.base.classloader.ClassLoaderSafeConnectorPageSink;
import io.trino.spi.classloader.ThreadContextClassLoader;
import io.trino.spi.connector.ConnectorInsertTableHandle;
import io.trino.spi.connector.ConnectorMergeSink;
import io.trino.spi.connector.ConnectorMergeTableHandle;
import io.trino.spi.connector.ConnectorOutputTableHandle;
import io.trino.spi.connector.ConnectorPageSink;
import io.trino.spi.connector.ConnectorPageSinkId;
import io.trino.spi.connector.ConnectorPageSinkProvider;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.spi.connector.ConnectorTableExecuteHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trinokylin.plugin.build.CuboidSink;
import io.trinokylin.plugin.build.OutputHandle;
import java.util.Optional;

/** The source's writers, and the writer of cuboids. */
final class KylinPageSinkProvider implements ConnectorPageSinkProvider {
    private final ConnectorPageSinkProvider source;
    private final CuboidSink.Factory cuboids;

    KylinPageSinkProvider(ConnectorPageSinkProvider source, CuboidSink.Factory cuboids) {
        this.source = source;
        this.cuboids = cuboids;
    }

    @Override
    public ConnectorPageSink createPageSink(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            ConnectorInsertTableHandle table,
            Optional<ConnectorTableCredentials> credentials,
            ConnectorPageSinkId id) {
        if (table instanceof OutputHandle output) {
            ClassLoader classLoader = getClass().getClassLoader();
            try (ThreadContextClassLoader _ = new ThreadContextClassLoader(classLoader)) {
                return new ClassLoaderSafeConnectorPageSink(cuboids.create(session, output), classLoader);
            }
        }
        return source.createPageSink(transaction, session, table, credentials, id);
    }

    @Override
    public ConnectorPageSink createPageSink(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            ConnectorOutputTableHandle table,
            Optional<ConnectorTableCredentials> credentials,
            ConnectorPageSinkId id) {
        return source.createPageSink(transaction, session, table, credentials, id);
    }

    @Override
    public ConnectorPageSink createPageSink(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            ConnectorTableExecuteHandle table,
            Optional<ConnectorTableCredentials> credentials,
            ConnectorPageSinkId id) {
        return source.createPageSink(transaction, session, table, credentials, id);
    }

    @Override
    public ConnectorMergeSink createMergeSink(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            ConnectorMergeTableHandle table,
            Optional<ConnectorTableCredentials> credentials,
            ConnectorPageSinkId id) {
        return source.createMergeSink(transaction, session, table, credentials, id);
    }
}
