package io.trinokylin.plugin.base;

import io.trino.spi.TrinoException;
import io.trino.spi.connector.ColumnSchema;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.type.TypeId;
import io.trino.spi.type.TypeManager;
import io.trinokylin.store.model.StoredColumn;
import io.trinokylin.store.model.TableName;
import java.util.List;

/** Asks Trino's access control about a statement's user. */
public final class AccessRules {
    private AccessRules() {}

    /**
     * Returns whether no row filter applies to a table, and no mask to some of its columns. Trino does not hand them to
     * a connector: it fails the call if there is one.
     */
    @SuppressWarnings("NullAway") // The access control that Trino passes in takes null for the context.
    public static boolean isUnrestricted(
            ConnectorAccessControl access, TableName table, List<StoredColumn> columns, TypeManager types) {
        try {
            return access.getRowFilters(null, TableNames.toTrino(table)).isEmpty()
                    && access.getColumnMasks(
                                    null,
                                    TableNames.toTrino(table),
                                    columns.stream()
                                            .map(column -> ColumnSchema.builder()
                                                    .setName(column.id())
                                                    .setType(types.getType(TypeId.of(column.type())))
                                                    .build())
                                            .toList())
                            .isEmpty();
        } catch (TrinoException e) {
            return false;
        }
    }
}
