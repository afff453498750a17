package io.trinokylin.plugin.hive;

import com.google.inject.Module;
import com.google.inject.Scopes;
import io.trino.plugin.base.Versions;
import io.trino.plugin.hive.HiveConnector;
import io.trino.plugin.hive.HiveConnectorFactory;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorContext;
import io.trino.spi.connector.ConnectorFactory;
import io.trinokylin.plugin.connector.KylinConnector;
import io.trinokylin.plugin.connector.KylinModule;
import io.trinokylin.plugin.source.SourceFormat;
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
        Module format = binder -> {
            binder.bind(HiveFormat.Properties.class).toInstance(new HiveFormat.Properties(config));
            binder.bind(SourceFormat.class).to(HiveFormat.class).in(Scopes.SINGLETON);
        };
        HiveConnector hive = (HiveConnector) HiveConnectorFactory.createConnector(
                catalogName,
                config,
                context,
                () -> new KylinModule(catalogName, format),
                Optional.empty(),
                false,
                Optional.empty());
        return new KylinConnector(hive, hive.getInjector());
    }
}
