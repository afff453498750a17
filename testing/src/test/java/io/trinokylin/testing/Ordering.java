package io.trinokylin.testing;

import com.google.common.collect.Iterables;
import io.trino.sql.parser.SqlParser;
import io.trino.sql.tree.Expression;
import io.trino.sql.tree.LongLiteral;
import io.trino.sql.tree.OrderBy;
import io.trino.sql.tree.Query;
import io.trino.sql.tree.QuerySpecification;
import io.trino.sql.tree.SelectItem;
import io.trino.sql.tree.SingleColumn;
import io.trinokylin.store.Sql;
import java.util.List;
import java.util.Optional;

/** The order that a query asks for. */
final class Ordering {
    private Ordering() {}

    /**
     * Returns what must come in the same sequence in any two right answers: nothing without an ORDER BY, and otherwise
     * the sort keys of each row. If the first key is not among the columns, that is the whole row.
     */
    static List<List<Object>> keys(String sql, List<List<Object>> rows) {
        if (!(new SqlParser().createStatement(Sql.statement(sql)) instanceof Query query)) {
            return List.of();
        }
        List<SelectItem> selected = query.getQueryBody() instanceof QuerySpecification body
                ? body.getSelect().getSelectItems()
                : List.of();
        Optional<OrderBy> order = query.getOrderBy()
                .or(() ->
                        query.getQueryBody() instanceof QuerySpecification body ? body.getOrderBy() : Optional.empty());
        if (order.isEmpty()) {
            return List.of();
        }
        List<Integer> columns = order.get().getSortItems().stream()
                .map(item -> position(item.getSortKey(), selected))
                .takeWhile(column -> column >= 0)
                .toList();
        return columns.isEmpty()
                ? rows
                : rows.stream()
                        .map(row -> columns.stream().map(row::get).toList())
                        .toList();
    }

    private static int position(Expression key, List<SelectItem> selected) {
        if (key instanceof LongLiteral ordinal) {
            return (int) ordinal.getParsedValue() - 1;
        }
        return selected.stream().allMatch(SingleColumn.class::isInstance)
                ? Iterables.indexOf(
                        selected,
                        item -> ((SingleColumn) item)
                                        .getAlias()
                                        .filter(key::equals)
                                        .isPresent()
                                || ((SingleColumn) item).getExpression().equals(key))
                : -1;
    }
}
