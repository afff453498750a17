package io.trinokylin.plugin;

import io.trino.plugin.base.security.ForwardingConnectorAccessControl;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSecurityContext;
import io.trino.spi.connector.SchemaRoutineName;
import io.trino.spi.connector.SchemaTableName;
import io.trinokylin.plugin.build.BuildTables;
import io.trinokylin.plugin.catalog.ModelViews;
import io.trinokylin.plugin.system.SystemTables;
import io.trinokylin.store.task.Task;
import java.util.Optional;
import java.util.Set;

/**
 * The catalog's access control, which knows nothing of the reserved schemas. A model's view runs as its invoker, so the
 * tables under it are still checked. The system tables and procedures check the fact table. The build tables exist only
 * for a statement that carries a task's token.
 */
final class KylinAccessControl extends ForwardingConnectorAccessControl {
    private final ConnectorAccessControl hive;

    KylinAccessControl(ConnectorAccessControl hive) {
        this.hive = hive;
    }

    @Override
    protected ConnectorAccessControl delegate() {
        return hive;
    }

    @Override
    public void checkCanSelectFromColumns(
            ConnectorSecurityContext context, SchemaTableName table, Optional<String> branch, Set<String> columns) {
        if (!ModelViews.owns(table)
                && !BuildTables.owns(table)
                && !table.getSchemaName().equals(SystemTables.SCHEMA)) {
            hive.checkCanSelectFromColumns(context, table, branch, columns);
        }
    }

    @Override
    public void checkCanInsertIntoTable(
            ConnectorSecurityContext context, SchemaTableName table, Optional<String> branch) {
        if (!BuildTables.owns(table)) {
            hive.checkCanInsertIntoTable(context, table, branch);
        }
    }

    @Override
    public void checkCanExecuteProcedure(ConnectorSecurityContext context, SchemaRoutineName procedure) {
        if (!Set.of(Task.SCHEMA, SystemTables.SCHEMA).contains(procedure.getSchemaName())) {
            hive.checkCanExecuteProcedure(context, procedure);
        }
    }
}
