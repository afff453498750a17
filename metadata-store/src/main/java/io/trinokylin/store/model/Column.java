package io.trinokylin.store.model;

import static java.util.stream.Collectors.joining;

import io.trinokylin.store.Sql;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/**
 * A column of one of a model's tables.
 *
 * @param origin the id of the join that brings the table in, or empty for the fact table
 */
public record Column(String alias, String name, String type, String origin) {
    /** Returns the column's name among the columns of all the model's tables. An alias holds no dot. */
    public String qualifiedName() {
        return alias + "." + name;
    }

    public boolean ofFact() {
        return origin.isEmpty();
    }

    public ModelExpression expression() {
        return ModelExpression.of(
                sql(), new ExpressionTree(ExpressionTree.Kind.COLUMN, qualifiedName(), type, List.of()), List.of(this));
    }

    /** Returns a subquery that gives some columns of a table their qualified names. */
    public static String select(Collection<Column> columns, TableName table) {
        return "(SELECT " + aliases(columns, Column::name) + " FROM " + table.sql() + ")";
    }

    /** Returns a select list that gives columns their qualified names, given what they are called before. */
    public static String aliases(Collection<Column> columns, Function<Column, String> name) {
        return columns.stream()
                .map(column -> Sql.identifier(name.apply(column)) + " AS " + column.sql())
                .collect(joining(", "));
    }

    /** Returns the SQL for the column's qualified name. */
    public String sql() {
        return Sql.identifier(qualifiedName());
    }

    /** Returns the name under which files hold this column. */
    public String id() {
        return expression().id();
    }
}
