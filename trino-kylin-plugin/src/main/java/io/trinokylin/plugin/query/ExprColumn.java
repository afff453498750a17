package io.trinokylin.plugin.query;

import io.trino.plugin.hive.HiveColumnHandle;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.type.Type;
import io.trinokylin.plugin.KylinColumn;
import io.trinokylin.plugin.expr.Expr;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** A column that is computed, or that belongs to a table other than the scan's first. */
public record ExprColumn(Expr expression) implements KylinColumn {
    /** The relation of a query's first table, whose plain columns keep Hive's handles. */
    public static final String FIRST = "0";

    /** Returns nothing for a field of a nested column that Hive has already pushed down. */
    public static Optional<Expr> expressionOf(ColumnHandle column) {
        if (column instanceof HiveColumnHandle hive) {
            return hive.isBaseColumn()
                    ? Optional.of(new Expr.Field(FIRST, hive.getName(), hive.getType()))
                    : Optional.empty();
        }
        return column instanceof ExprColumn own ? Optional.of(own.expression) : Optional.empty();
    }

    /** Returns the meaning of the variables in a pushdown call. */
    public static Function<String, Optional<Expr>> variables(Map<String, ColumnHandle> assignments) {
        return name -> Optional.ofNullable(assignments.get(name)).flatMap(ExprColumn::expressionOf);
    }

    @Override
    public String name() {
        return expression.toString();
    }

    @Override
    public Type type() {
        return expression.type();
    }

    @Override
    public String toString() {
        return name();
    }
}
