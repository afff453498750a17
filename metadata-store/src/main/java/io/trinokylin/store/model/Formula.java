package io.trinokylin.store.model;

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
public record Formula(String id, String sql, Form form, List<Column> columns) {
    public static Formula of(String sql, Form form, List<Column> columns) {
        List<String> meaning = Stream.concat(
                        Stream.of(form.signature()),
                        columns.stream().map(Column::origin).distinct().sorted())
                .toList();
        String hint = columns.stream()
                .map(Column::name)
                .min(Comparator.naturalOrder())
                .orElse("constant");
        return new Formula(Ids.columnName(hint, meaning), sql, form, columns);
    }

    public String type() {
        return form.type();
    }

    /** Returns the column, if the expression is nothing more. */
    public Optional<Column> asColumn() {
        return form.kind() == Form.Kind.COLUMN ? Optional.of(columns.getFirst()) : Optional.empty();
    }

    public StoredColumn stored() {
        return new StoredColumn(id, type());
    }
}
