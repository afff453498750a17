package io.trinokylin.plugin.scan;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static java.util.Objects.requireNonNull;

import io.trino.spi.type.TypeId;
import io.trino.spi.type.TypeManager;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.store.model.Column;
import io.trinokylin.store.model.Join;
import io.trinokylin.store.segment.DataFile;
import io.trinokylin.store.segment.StoredTable;
import java.util.List;
import java.util.Map;

/**
 * Finds each row's match in a lookup's snapshot, whose key is unique. Rows without one get NULLs.
 *
 * @param relation the columns of this relation come from the snapshot
 * @param primaryKey the snapshot's key columns
 * @param columns the stored name of each column, by its name in the table
 */
public record LookupJoin(
        String relation,
        List<Expr> foreignKey,
        List<Expr.Field> primaryKey,
        Map<String, String> columns,
        List<DataFile> files) {
    private static final String MATCHED = "$matched";

    /** Describes the join to the snapshot of a segment, with those of the given columns that the snapshot has. */
    public static LookupJoin of(
            String relation,
            Join join,
            List<Expr> foreignKey,
            List<Column> columns,
            StoredTable snapshot,
            TypeManager types) {
        List<Expr.Field> primaryKey = join.primaryKey().stream()
                .map(key -> key.asColumn().orElseThrow())
                .map(column -> new Expr.Field(relation, column.name(), types.getType(TypeId.of(column.type()))))
                .toList();
        Map<String, String> stored = columns.stream()
                .filter(column -> snapshot.dimensions().contains(column.id()))
                .collect(toImmutableMap(Column::name, Column::id));
        return new LookupJoin(relation, foreignKey, primaryKey, stored, snapshot.files());
    }

    /** Returns a column that says whether the row found a match. */
    public static Expr.Field matched(String relation) {
        return new Expr.Field(relation, MATCHED, BOOLEAN);
    }

    public Expr.Field stored(Expr.Field column) {
        return Expr.Field.stored(requireNonNull(columns.get(column.name())), column.type());
    }
}
