package io.trinokylin.plugin.connector;

import com.google.inject.Binder;
import com.google.inject.Module;
import com.google.inject.Scopes;
import com.google.inject.multibindings.Multibinder;
import io.airlift.configuration.AbstractConfigurationAwareModule;
import io.airlift.configuration.ConfigBinder;
import io.trino.plugin.base.session.SessionPropertiesProvider;
import io.trino.spi.procedure.Procedure;
import io.trinokylin.plugin.base.KylinConfig;
import io.trinokylin.plugin.base.KylinSessionProperties;
import io.trinokylin.plugin.base.MemoryLimits;
import io.trinokylin.plugin.build.BuildTables;
import io.trinokylin.plugin.build.BuildThreads;
import io.trinokylin.plugin.build.CuboidSink;
import io.trinokylin.plugin.build.GarbageProcedure;
import io.trinokylin.plugin.build.InputPageSource;
import io.trinokylin.plugin.catalog.CubeCatalog;
import io.trinokylin.plugin.catalog.FileChecks;
import io.trinokylin.plugin.explain.QueryRecorder;
import io.trinokylin.plugin.measure.Accumulators;
import io.trinokylin.plugin.planning.BucketIndexes;
import io.trinokylin.plugin.planning.CubePlanner;
import io.trinokylin.plugin.planning.DryRun;
import io.trinokylin.plugin.planning.LookupComparisons;
import io.trinokylin.plugin.planning.StorageChecks;
import io.trinokylin.plugin.pushdown.CubeSplits;
import io.trinokylin.plugin.pushdown.Pushdowns;
import io.trinokylin.plugin.read.CubePageSource;
import io.trinokylin.plugin.scan.Evaluator;
import io.trinokylin.plugin.scan.LookupKeys;
import io.trinokylin.plugin.source.SourceFormat;
import io.trinokylin.plugin.source.SourceLister;
import io.trinokylin.plugin.storage.CuboidReader;
import io.trinokylin.plugin.storage.Storage;
import io.trinokylin.plugin.system.ModelViews;
import io.trinokylin.plugin.system.SystemTables;
import java.util.List;
import org.weakref.jmx.guice.ExportBinder;

/** Binds this plugin's configuration and services beside those of the wrapped connector. */
public final class KylinModule extends AbstractConfigurationAwareModule {
    private final String catalogName;
    private final Module format;

    /** Creates the module, given one that binds the {@link SourceFormat}. */
    public KylinModule(String catalogName, Module format) {
        this.catalogName = catalogName;
        this.format = format;
    }

    @Override
    protected void setup(Binder binder) {
        install(format);
        ConfigBinder.configBinder(binder).bindConfig(KylinConfig.class);
        Multibinder.newSetBinder(binder, SessionPropertiesProvider.class)
                .addBinding()
                .to(KylinSessionProperties.class);
        Multibinder.newSetBinder(binder, Procedure.class).addBinding().toProvider(GarbageProcedure.class);
        for (Class<?> service : List.of(
                Accumulators.class,
                BucketIndexes.class,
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
                LookupComparisons.class,
                LookupKeys.class,
                ModelViews.class,
                Pushdowns.class,
                QueryRecorder.class,
                SourceLister.class,
                Storage.Factory.class,
                StorageChecks.class,
                SystemTables.class)) {
            binder.bind(service).in(Scopes.SINGLETON);
        }
        binder.bind(MemoryLimits.class).toInstance(MemoryLimits.ofServer());

        ExportBinder.newExporter(binder)
                .export(QueryRecorder.class)
                .as(_ -> "io.trinokylin:type=QueryRecorder,name=" + catalogName);
    }
}
