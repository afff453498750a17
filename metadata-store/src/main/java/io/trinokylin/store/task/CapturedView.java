package io.trinokylin.store.task;

import static io.airlift.json.JsonCodec.jsonCodec;

import io.trinokylin.store.Sql;
import io.trinokylin.store.model.TableName;
import java.util.List;
import java.util.Optional;

/**
 * The tables, joins and filters that a view stands for, as the connector was offered them. All its SQL names a column
 * as {@code "position of its table.name"}.
 *
 * @param where the filters, and the conditions of the inner joins
 * @param column the expression of the view's column that was asked for, if one was
 */
public record CapturedView(List<Table> tables, List<String> where, Optional<String> column) {
    public static final PlanText<CapturedView> IN_PLAN = new PlanText<>("view", jsonCodec(CapturedView.class));

    /** Tells the aggregation that asks for a view from any that is in it. */
    public static final String MARK = "kylin view";

    /**
     * One table.
     *
     * @param on present if the table is on the optional side of a left join
     * @param toOne whether the view is these joins only if the table's key is unique
     */
    public record Table(TableName name, Optional<List<String>> on, boolean toOne) {}

    /** Returns the query whose plan has a view. */
    public static String query(TableName view, Optional<String> column) {
        return "SELECT max(%s)%s FROM %s"
                .formatted(
                        Sql.string(MARK),
                        column.map(name -> ", count(%s)".formatted(Sql.identifier(name)))
                                .orElse(""),
                        view.sql());
    }
}
