package io.trinokylin.plugin;

import com.google.inject.Binder;
import com.google.inject.Scopes;
import com.google.inject.multibindings.Multibinder;
import io.airlift.configuration.AbstractConfigurationAwareModule;
import io.airlift.configuration.ConfigBinder;
import io.trino.plugin.base.session.SessionPropertiesProvider;
import io.trino.spi.procedure.Procedure;
import io.trinokylin.plugin.alone.PluginAlone;
import io.trinokylin.plugin.build.BuildTables;
import io.trinokylin.plugin.build.BuildThreads;
import io.trinokylin.plugin.build.CuboidSink;
import io.trinokylin.plugin.build.GarbageProcedure;
import io.trinokylin.plugin.build.InputPageSource;
import io.trinokylin.plugin.catalog.CubeCatalog;
import io.trinokylin.plugin.catalog.FileChecks;
import io.trinokylin.plugin.catalog.ModelViews;
import io.trinokylin.plugin.match.CubePlanner;
import io.trinokylin.plugin.measure.Accumulators;
import io.trinokylin.plugin.read.CubePageSource;
import io.trinokylin.plugin.read.CubeSplits;
import io.trinokylin.plugin.read.DryRun;
import io.trinokylin.plugin.scan.Evaluator;
import io.trinokylin.plugin.scan.LookupKeys;
import io.trinokylin.plugin.source.SourceLister;
import io.trinokylin.plugin.storage.CuboidReader;
import io.trinokylin.plugin.storage.Storage;
import io.trinokylin.plugin.system.QueryRecorder;
import io.trinokylin.plugin.system.SystemTables;
import java.util.List;
import java.util.Map;
import org.weakref.jmx.guice.ExportBinder;

/** Binds this plugin's configuration and services beside Hive's. */
final class KylinModule extends AbstractConfigurationAwareModule {
    private final String catalogName;

    private final Map<String, String> properties;

    KylinModule(String catalogName, Map<String, String> properties) {
        this.catalogName = catalogName;
        this.properties = properties;
    }

    @Override
    protected void setup(Binder binder) {
        ConfigBinder.configBinder(binder).bindConfig(KylinConfig.class);
        Multibinder.newSetBinder(binder, SessionPropertiesProvider.class)
                .addBinding()
                .to(KylinSessionProperties.class);
        Multibinder.newSetBinder(binder, Procedure.class).addBinding().toProvider(GarbageProcedure.class);
        for (Class<?> service : List.of(
                Accumulators.class,
                BuildTables.class,
                BuildThreads.class,
                CubeCatalog.class,
                CubePageSource.Factory.class,
                CubePlanner.class,
                CubeSplits.class,
                CuboidReader.class,
                CuboidSink.Factory.class,
                DryRun.class,
                Evaluator.Factory.class,
                FileChecks.class,
                InputPageSource.Factory.class,
                KylinMetadata.Factory.class,
                LookupKeys.class,
                ModelViews.class,
                PluginAlone.class,
                QueryRecorder.class,
                SourceLister.class,
                Storage.Factory.class,
                SystemTables.class)) {
            binder.bind(service).in(Scopes.SINGLETON);
        }
        binder.bind(MemoryLimits.class).toInstance(MemoryLimits.ofServer());
        binder.bind(StorageIdentity.class)
                .toInstance(StorageIdentity.of(properties, buildConfigObject(KylinConfig.class)));
        ExportBinder.newExporter(binder)
                .export(QueryRecorder.class)
                .as(_ -> "io.trinokylin:type=QueryRecorder,name=" + catalogName);
    }
}
