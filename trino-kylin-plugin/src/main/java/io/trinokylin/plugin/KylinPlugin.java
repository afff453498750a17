package io.trinokylin.plugin;

import io.trino.spi.Plugin;
import io.trino.spi.connector.ConnectorFactory;
import java.util.List;

/** Registers the {@code kylin} connector. */
public final class KylinPlugin implements Plugin {
    @Override
    public Iterable<ConnectorFactory> getConnectorFactories() {
        return List.of(new KylinConnectorFactory());
    }
}
