package io.trinokylin.plugin;

import io.trino.spi.Plugin;
import io.trino.spi.connector.ConnectorFactory;
import io.trinokylin.plugin.function.DecimalFunctions;
import io.trinokylin.plugin.function.IntersectCount;
import io.trinokylin.plugin.function.SketchFunctions;
import io.trinokylin.plugin.hive.KylinConnectorFactory;
import java.util.List;
import java.util.Set;

/** Registers the {@code kylin} connector. */
public final class KylinPlugin implements Plugin {
    @Override
    public Iterable<ConnectorFactory> getConnectorFactories() {
        return List.of(new KylinConnectorFactory());
    }

    @Override
    public Set<Class<?>> getFunctions() {
        return Set.of(
                IntersectCount.class,
                DecimalFunctions.class,
                SketchFunctions.class,
                SketchFunctions.Collect.class,
                SketchFunctions.Merge.class);
    }
}
