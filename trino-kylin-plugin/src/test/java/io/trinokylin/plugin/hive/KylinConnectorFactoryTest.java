package io.trinokylin.plugin.hive;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.trino.spi.connector.ConnectorContext;
import java.util.Map;
import org.junit.jupiter.api.Test;

class KylinConnectorFactoryTest {
    @Test
    void anotherTrinoIsRefused() {
        ConnectorContext older = new ConnectorContext() {
            @Override
            public String getSpiVersion() {
                return "476";
            }
        };
        assertThatThrownBy(() -> new KylinConnectorFactory().create("kylin", Map.of(), older))
                .hasMessageContainingAll("version 476 does not match", "connector kylin was compiled for");
    }
}
