package io.trinokylin.plugin;

import io.trino.plugin.base.Versions;
import io.trino.plugin.hive.HiveConnector;
import io.trino.plugin.hive.HiveConnectorFactory;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorContext;
import io.trino.spi.connector.ConnectorFactory;
import java.util.Map;
import java.util.Optional;

/** Creates a Hive connector with this plugin's module added, and wraps it. */
public final class KylinConnectorFactory implements ConnectorFactory {
    @Override
    public String getName() {
        return "kylin";
    }

    @Override
    public Connector create(String catalogName, Map<String, String> config, ConnectorContext context) {
        Versions.checkStrictSpiVersionMatch(context, this);
        return new KylinConnector((HiveConnector) HiveConnectorFactory.createConnector(
                catalogName,
                config,
                context,
                () -> new KylinModule(catalogName, config),
                Optional.empty(),
                false,
                Optional.empty()));
    }
}
