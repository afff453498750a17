package io.trinokylin.store.model;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.trinokylin.store.Ids;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * An expression over a model's columns.
 *
 * @param id the name under which files hold its values; it changes when, and only when, the meaning does
 * @param sql the expression over the columns' qualified names
 */
public record ModelExpression(
        String id, String sql, @JsonProperty("form") ExpressionTree tree, List<Column> columns) {
    public static ModelExpression of(String sql, ExpressionTree tree, List<Column> columns) {
        List<String> meaning = Stream.concat(
                        Stream.of(tree.signature()),
                        columns.stream().map(Column::origin).distinct().sorted())
                .toList();
        String hint = columns.stream()
                .map(Column::name)
                .min(Comparator.naturalOrder())
                .orElse("constant");
        return new ModelExpression(Ids.columnName(hint, meaning), sql, tree, columns);
    }

    public String type() {
        return tree.type();
    }

    /** Returns the column, if the expression is nothing more. */
    public Optional<Column> asColumn() {
        return tree.kind() == ExpressionTree.Kind.COLUMN ? Optional.of(columns.getFirst()) : Optional.empty();
    }

    public StoredColumn stored() {
        return new StoredColumn(id, type());
    }
}
