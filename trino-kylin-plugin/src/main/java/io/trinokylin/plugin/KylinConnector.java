package io.trinokylin.plugin;

import com.google.common.collect.Sets;
import com.google.inject.Injector;
import io.trino.plugin.base.classloader.ClassLoaderSafeConnectorMetadata;
import io.trino.plugin.base.classloader.ClassLoaderSafeConnectorPageSourceProvider;
import io.trino.plugin.base.classloader.ClassLoaderSafeConnectorSplitManager;
import io.trino.plugin.hive.HiveConnector;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.connector.ConnectorNodePartitioningProvider;
import io.trino.spi.connector.ConnectorPageSinkProvider;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.connector.TableProcedureMetadata;
import io.trino.spi.procedure.Procedure;
import io.trino.spi.session.PropertyMetadata;
import io.trino.spi.transaction.IsolationLevel;
import io.trinokylin.plugin.build.BuildTables;
import io.trinokylin.plugin.build.CuboidSink;
import io.trinokylin.plugin.build.InputPageSource;
import io.trinokylin.plugin.catalog.CubeCatalog;
import io.trinokylin.plugin.catalog.FileChecks;
import io.trinokylin.plugin.catalog.ModelViews;
import io.trinokylin.plugin.read.CubePageSource;
import io.trinokylin.plugin.read.CubeSplits;
import io.trinokylin.plugin.scan.Evaluator;
import io.trinokylin.plugin.storage.Storage;
import io.trinokylin.plugin.system.QueueJobProcedure;
import io.trinokylin.plugin.system.SystemTables;
import java.util.List;
import java.util.Set;

/** Hive's connector, with cubes. */
final class KylinConnector implements Connector {
    private final HiveConnector hive;
    private final Injector injector;
    private final ClassLoader classLoader = KylinConnector.class.getClassLoader();

    KylinConnector(HiveConnector hive) {
        this.hive = hive;
        this.injector = hive.getInjector();
    }

    @Override
    public ConnectorMetadata getMetadata(ConnectorSession session, ConnectorTransactionHandle transaction) {
        return new ClassLoaderSafeConnectorMetadata(
                injector.getInstance(KylinMetadata.Factory.class).create(session, transaction), classLoader);
    }

    @Override
    public ConnectorSplitManager getSplitManager() {
        return new ClassLoaderSafeConnectorSplitManager(
                new KylinSplitManager(
                        hive.getSplitManager(),
                        injector.getInstance(CubeSplits.class),
                        injector.getInstance(BuildTables.class),
                        injector.getInstance(FileChecks.class),
                        injector.getInstance(Storage.Factory.class)),
                classLoader);
    }

    @Override
    public ConnectorPageSourceProvider getPageSourceProvider() {
        return new ClassLoaderSafeConnectorPageSourceProvider(
                new KylinPageSourceProvider(
                        hive.getPageSourceProvider(),
                        injector.getInstance(CubePageSource.Factory.class),
                        injector.getInstance(InputPageSource.Factory.class),
                        injector.getInstance(Evaluator.Factory.class)),
                classLoader);
    }

    @Override
    public ConnectorPageSinkProvider getPageSinkProvider() {
        return new KylinPageSinkProvider(hive.getPageSinkProvider(), injector.getInstance(CuboidSink.Factory.class));
    }

    @Override
    public ConnectorAccessControl getAccessControl() {
        return new KylinAccessControl(hive.getAccessControl(), injector.getInstance(ModelViews.class));
    }

    @Override
    public ConnectorNodePartitioningProvider getNodePartitioningProvider() {
        return hive.getNodePartitioningProvider();
    }

    @Override
    public Set<Procedure> getProcedures() {
        return Sets.union(hive.getProcedures(), QueueJobProcedure.all(injector.getInstance(CubeCatalog.class)));
    }

    @Override
    public Set<SystemTable> getSystemTables() {
        return injector.getInstance(SystemTables.class).all();
    }

    @Override
    public Set<TableProcedureMetadata> getTableProcedures() {
        return hive.getTableProcedures();
    }

    @Override
    public List<PropertyMetadata<?>> getSessionProperties() {
        return hive.getSessionProperties();
    }

    @Override
    public List<PropertyMetadata<?>> getSchemaProperties() {
        return hive.getSchemaProperties();
    }

    @Override
    public List<PropertyMetadata<?>> getAnalyzeProperties() {
        return hive.getAnalyzeProperties();
    }

    @Override
    public List<PropertyMetadata<?>> getTableProperties() {
        return hive.getTableProperties();
    }

    @Override
    public List<PropertyMetadata<?>> getViewProperties() {
        return hive.getViewProperties();
    }

    @Override
    public List<PropertyMetadata<?>> getColumnProperties() {
        return hive.getColumnProperties();
    }

    @Override
    public boolean isSingleStatementWritesOnly() {
        return hive.isSingleStatementWritesOnly();
    }

    @Override
    public ConnectorTransactionHandle beginTransaction(
            IsolationLevel isolationLevel, boolean readOnly, boolean autoCommit) {
        return hive.beginTransaction(isolationLevel, readOnly, autoCommit);
    }

    @Override
    public void commit(ConnectorTransactionHandle transaction) {
        injector.getInstance(FileChecks.class).ended(transaction, false);
        hive.commit(transaction);
    }

    @Override
    public void rollback(ConnectorTransactionHandle transaction) {
        injector.getInstance(FileChecks.class).ended(transaction, true);
        hive.rollback(transaction);
    }

    @Override
    public void shutdown() {
        hive.shutdown();
    }
}
