package io.trinokylin.plugin.system;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.security.AccessDeniedException;
import io.trino.spi.type.TypeManager;
import io.trinokylin.plugin.base.AccessRules;
import io.trinokylin.plugin.base.TableNames;
import io.trinokylin.store.log.LoggedQuery;
import io.trinokylin.store.log.QueryRequirements;
import io.trinokylin.store.model.Column;
import io.trinokylin.store.model.Model;
import io.trinokylin.store.model.StoredColumn;
import io.trinokylin.store.model.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * What the user of a system table may know. Counts of rows and ranges of time would tell of rows that a filter hides.
 */
@SuppressWarnings("NullAway") // The access control that Trino passes in takes null for the context.
final class Visibility {
    private final ConnectorAccessControl access;
    private final TypeManager types;
    private final Map<List<Object>, Boolean> verdicts = new HashMap<>();

    Visibility(ConnectorAccessControl access, TypeManager types) {
        this.access = access;
        this.types = types;
    }

    /** Returns whether the user sees all the rows and values that the model's cubes are made of. */
    boolean seesAllOf(Model model) {
        return model.tablesByAlias().entrySet().stream().allMatch(table -> {
            List<Column> columns = model.columns(table.getKey());
            return mayRead(table.getValue(), Set.copyOf(Lists.transform(columns, Column::name)))
                    && AccessRules.isUnrestricted(
                            access,
                            table.getValue(),
                            Lists.transform(columns, column -> new StoredColumn(column.name(), column.type())),
                            types);
        });
    }

    /** Returns whether the user may read every table and column that a logged query names. */
    boolean mayKnowOf(LoggedQuery query) {
        return query.requirements()
                .map(requirements -> IntStream.range(0, requirements.tables().size())
                        .allMatch(table -> mayRead(
                                requirements.tables().get(table).name(),
                                requirements
                                        .columns()
                                        .filter(column -> column.table() == table)
                                        .map(QueryRequirements.Ref::column)
                                        .collect(toSet()))))
                .orElse(query.shape().isEmpty());
    }

    private boolean mayRead(TableName table, Set<String> columns) {
        return verdicts.computeIfAbsent(List.of(table, columns), _ -> {
            try {
                access.checkCanSelectFromColumns(null, TableNames.toTrino(table), Optional.empty(), columns);
                return true;
            } catch (AccessDeniedException e) {
                return false;
            }
        });
    }
}
