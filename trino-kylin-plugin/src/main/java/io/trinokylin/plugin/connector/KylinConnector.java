package io.trinokylin.plugin.connector;

import com.google.common.collect.Sets;
import com.google.inject.Injector;
import io.trino.plugin.base.classloader.ClassLoaderSafeConnectorMetadata;
import io.trino.plugin.base.classloader.ClassLoaderSafeConnectorPageSourceProvider;
import io.trino.plugin.base.classloader.ClassLoaderSafeConnectorSplitManager;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorCapabilities;
import io.trino.spi.connector.ConnectorIndexProvider;
import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.connector.ConnectorNodePartitioningProvider;
import io.trino.spi.connector.ConnectorPageSinkProvider;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.connector.ConnectorPageSourceProviderFactory;
import io.trino.spi.connector.ConnectorRecordSetProvider;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.connector.TableProcedureMetadata;
import io.trino.spi.function.FunctionProvider;
import io.trino.spi.function.table.ConnectorTableFunction;
import io.trino.spi.procedure.Procedure;
import io.trino.spi.session.PropertyMetadata;
import io.trino.spi.transaction.IsolationLevel;
import io.trinokylin.plugin.build.BuildTables;
import io.trinokylin.plugin.build.CuboidSink;
import io.trinokylin.plugin.build.InputPageSource;
import io.trinokylin.plugin.catalog.CubeCatalog;
import io.trinokylin.plugin.catalog.FileChecks;
import io.trinokylin.plugin.pushdown.CubeSplits;
import io.trinokylin.plugin.read.CubePageSource;
import io.trinokylin.plugin.source.SourceFormat;
import io.trinokylin.plugin.storage.Storage;
import io.trinokylin.plugin.system.ModelViews;
import io.trinokylin.plugin.system.QueueJobProcedure;
import io.trinokylin.plugin.system.SystemTables;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Another connector, with cubes. */
public final class KylinConnector implements Connector {
    private final Connector source;
    private final Injector injector;
    private final ClassLoader classLoader = KylinConnector.class.getClassLoader();

    /** Wraps a connector whose injector has a {@link KylinModule}. */
    public KylinConnector(Connector source, Injector injector) {
        this.source = source;
        this.injector = injector;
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
                        source.getSplitManager(),
                        injector.getInstance(SourceFormat.class),
                        injector.getInstance(CubeSplits.class),
                        injector.getInstance(BuildTables.class),
                        injector.getInstance(FileChecks.class),
                        injector.getInstance(Storage.Factory.class)),
                classLoader);
    }

    @Override
    public ConnectorPageSourceProvider getPageSourceProvider() {
        return getPageSourceProviderFactory().createPageSourceProvider();
    }

    @Override
    public ConnectorPageSourceProviderFactory getPageSourceProviderFactory() {
        ConnectorPageSourceProviderFactory providers = source.getPageSourceProviderFactory();
        SourceFormat format = injector.getInstance(SourceFormat.class);
        CubePageSource.Factory cubes = injector.getInstance(CubePageSource.Factory.class);
        InputPageSource.Factory inputs = injector.getInstance(InputPageSource.Factory.class);
        return () -> new ClassLoaderSafeConnectorPageSourceProvider(
                new KylinPageSourceProvider(
                        providers.createPageSourceProvider(), format, cubes, inputs, cubes.evaluators()),
                classLoader);
    }

    @Override
    public ConnectorRecordSetProvider getRecordSetProvider() {
        return source.getRecordSetProvider();
    }

    @Override
    public ConnectorIndexProvider getIndexProvider() {
        return source.getIndexProvider();
    }

    @Override
    public Optional<FunctionProvider> getFunctionProvider() {
        return source.getFunctionProvider();
    }

    @Override
    public Set<ConnectorTableFunction> getTableFunctions() {
        return source.getTableFunctions();
    }

    @Override
    public List<PropertyMetadata<?>> getBranchProperties() {
        return source.getBranchProperties();
    }

    @Override
    public List<PropertyMetadata<?>> getMaterializedViewProperties() {
        return source.getMaterializedViewProperties();
    }

    @Override
    public Set<ConnectorCapabilities> getCapabilities() {
        return source.getCapabilities();
    }

    @Override
    public ConnectorPageSinkProvider getPageSinkProvider() {
        return new KylinPageSinkProvider(source.getPageSinkProvider(), injector.getInstance(CuboidSink.Factory.class));
    }

    @Override
    public ConnectorAccessControl getAccessControl() {
        return new KylinAccessControl(source.getAccessControl(), injector.getInstance(ModelViews.class));
    }

    @Override
    public ConnectorNodePartitioningProvider getNodePartitioningProvider() {
        return source.getNodePartitioningProvider();
    }

    @Override
    public Set<Procedure> getProcedures() {
        return Sets.union(source.getProcedures(), QueueJobProcedure.all(injector.getInstance(CubeCatalog.class)));
    }

    @Override
    public Set<SystemTable> getSystemTables() {
        return Sets.union(
                source.getSystemTables(),
                injector.getInstance(SystemTables.class).all());
    }

    @Override
    public Set<TableProcedureMetadata> getTableProcedures() {
        return source.getTableProcedures();
    }

    @Override
    public List<PropertyMetadata<?>> getSessionProperties() {
        return source.getSessionProperties();
    }

    @Override
    public List<PropertyMetadata<?>> getSchemaProperties() {
        return source.getSchemaProperties();
    }

    @Override
    public List<PropertyMetadata<?>> getAnalyzeProperties() {
        return source.getAnalyzeProperties();
    }

    @Override
    public List<PropertyMetadata<?>> getTableProperties() {
        return source.getTableProperties();
    }

    @Override
    public List<PropertyMetadata<?>> getViewProperties() {
        return source.getViewProperties();
    }

    @Override
    public List<PropertyMetadata<?>> getColumnProperties() {
        return source.getColumnProperties();
    }

    @Override
    public boolean isSingleStatementWritesOnly() {
        return source.isSingleStatementWritesOnly();
    }

    @Override
    public ConnectorTransactionHandle beginTransaction(
            IsolationLevel isolationLevel, boolean readOnly, boolean autoCommit) {
        return source.beginTransaction(isolationLevel, readOnly, autoCommit);
    }

    @Override
    public void commit(ConnectorTransactionHandle transaction) {
        injector.getInstance(FileChecks.class).ended(transaction, false);
        source.commit(transaction);
    }

    @Override
    public void rollback(ConnectorTransactionHandle transaction) {
        injector.getInstance(FileChecks.class).ended(transaction, true);
        source.rollback(transaction);
    }

    @Override
    public void shutdown() {
        source.shutdown();
    }
}
