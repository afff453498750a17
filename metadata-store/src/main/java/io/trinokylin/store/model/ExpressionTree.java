package io.trinokylin.store.model;

import static java.util.stream.Collectors.joining;

import io.trinokylin.store.Sql;
import java.util.List;

/**
 * An expression as Trino offers it to the connector: analysed, typed and simplified.
 *
 * @param text a column's qualified name, a constant's value or a function's name
 */
public record ExpressionTree(Kind kind, String text, String type, List<ExpressionTree> arguments) {
    public enum Kind {
        COLUMN,
        CONSTANT,
        NULL,
        CALL
    }

    /** Returns text that differs for forms that differ. Stored column names derive from it, so it must not change. */
    public String signature() {
        return kind + " " + Sql.string(text) + " " + type
                + arguments.stream().map(ExpressionTree::signature).collect(joining(", ", " (", ")"));
    }
}
