package io.trinokylin.plugin.connector;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.trino.plugin.base.security.ForwardingConnectorAccessControl;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSecurityContext;
import io.trino.spi.connector.SchemaRoutineName;
import io.trino.spi.connector.SchemaTableName;
import io.trinokylin.plugin.base.KylinSessionProperties;
import io.trinokylin.plugin.build.BuildTables;
import io.trinokylin.plugin.system.ModelViews;
import io.trinokylin.plugin.system.SystemTables;
import io.trinokylin.store.task.Task;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The catalog's access control, which knows nothing of the reserved schemas. A model's view runs as its invoker, so the
 * tables under it are still checked, and it is listed for those who are shown all of them. The system tables and
 * procedures make their own checks. The build tables exist only for a statement that carries a task's token.
 */
final class KylinAccessControl extends ForwardingConnectorAccessControl {
    private final ConnectorAccessControl source;
    private final ModelViews views;

    KylinAccessControl(ConnectorAccessControl source, ModelViews views) {
        this.source = source;
        this.views = views;
    }

    @Override
    protected ConnectorAccessControl delegate() {
        return source;
    }

    /** Another engine can make real tables in the reserved schemas, and those stay the source's to guard. */
    private boolean isReserved(SchemaTableName table) {
        return views.exists(table) || BuildTables.owns(table) || SystemTables.owns(table);
    }

    @Override
    public void checkCanSelectFromColumns(
            ConnectorSecurityContext context, SchemaTableName table, Optional<String> branch, Set<String> columns) {
        if (!isReserved(table)) {
            source.checkCanSelectFromColumns(context, table, branch, columns);
        }
    }

    @Override
    public void checkCanShowColumns(ConnectorSecurityContext context, SchemaTableName table) {
        if (!isReserved(table)) {
            source.checkCanShowColumns(context, table);
        }
        views.tablesUnder(table).forEach(under -> source.checkCanShowColumns(context, under));
    }

    @Override
    public void checkCanShowCreateTable(ConnectorSecurityContext context, SchemaTableName table) {
        source.checkCanShowCreateTable(context, table);
        views.tablesUnder(table).forEach(under -> source.checkCanShowCreateTable(context, under));
    }

    @Override
    public Set<SchemaTableName> filterTables(ConnectorSecurityContext context, Set<SchemaTableName> tables) {
        return Sets.union(
                source.filterTables(context, Set.copyOf(Sets.filter(tables, table -> !isReserved(table)))),
                Set.copyOf(Sets.filter(
                        tables,
                        table -> isReserved(table)
                                && source.filterTables(context, views.tablesUnder(table))
                                        .containsAll(views.tablesUnder(table)))));
    }

    @Override
    public Map<SchemaTableName, Set<String>> filterColumns(
            ConnectorSecurityContext context, Map<SchemaTableName, Set<String>> tables) {
        Map<SchemaTableName, Set<String>> shown =
                new HashMap<>(source.filterColumns(context, Maps.filterKeys(tables, table -> !isReserved(table))));
        Maps.filterKeys(tables, this::isReserved).forEach((table, columns) -> {
            Map<SchemaTableName, Set<String>> asked = Maps.toMap(views.tablesUnder(table), _ -> columns);
            shown.put(table, source.filterColumns(context, asked).equals(asked) ? columns : Set.of());
        });
        return shown;
    }

    @Override
    public void checkCanInsertIntoTable(
            ConnectorSecurityContext context, SchemaTableName table, Optional<String> branch) {
        if (!BuildTables.owns(table)) {
            source.checkCanInsertIntoTable(context, table, branch);
        }
    }

    /**
     * Under sql-standard security, Hive lets only administrators set a property. These give no user more than they
     * have.
     */
    @Override
    public void checkCanSetCatalogSessionProperty(ConnectorSecurityContext context, String name) {
        if (!KylinSessionProperties.FOR_ANY_USER.contains(name)) {
            source.checkCanSetCatalogSessionProperty(context, name);
        }
    }

    @Override
    public void checkCanExecuteProcedure(ConnectorSecurityContext context, SchemaRoutineName procedure) {
        if (!Set.of(Task.SCHEMA, SystemTables.SCHEMA).contains(procedure.getSchemaName())) {
            source.checkCanExecuteProcedure(context, procedure);
        }
    }
}
