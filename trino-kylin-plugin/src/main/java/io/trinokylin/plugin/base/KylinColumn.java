package io.trinokylin.plugin.base;

import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.type.Type;

/** A column handle of this plugin's own. */
public interface KylinColumn extends ColumnHandle {
    String name();

    Type type();
}
