package io.trinokylin.plugin.base;

import io.trino.spi.connector.ConnectorTableHandle;

/** A table handle of this plugin's own that gives some of the rows of a scan of the source. */
public interface ScanWrapper extends ConnectorTableHandle {
    /** Returns the source's own handle. */
    ConnectorTableHandle scan();
}
