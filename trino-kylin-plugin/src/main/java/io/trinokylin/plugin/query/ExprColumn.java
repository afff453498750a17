package io.trinokylin.plugin.query;

import io.trino.spi.type.Type;
import io.trinokylin.plugin.base.KylinColumn;
import io.trinokylin.plugin.expr.Expr;

/** A column that is computed, or that belongs to a table other than a scan's first. */
public record ExprColumn(Expr expression) implements KylinColumn {
    /** The relation of a query's first table, whose plain columns keep the source's handles. */
    public static final String FIRST = "0";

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
