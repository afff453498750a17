package io.trinokylin.plugin.base;

import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.SchemaTableName;
import java.util.List;

/** A table handle of this plugin's own. the source's handles stay the source's until a pushdown is accepted. */
public interface KylinHandle extends ConnectorTableHandle {
    /** Returns the table that plans and query events name for a scan of this handle. */
    SchemaTableName tableName();

    /** Returns the columns that a scan can produce. */
    List<? extends ColumnHandle> columns();
}
