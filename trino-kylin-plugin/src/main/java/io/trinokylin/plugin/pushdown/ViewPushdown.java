package io.trinokylin.plugin.pushdown;

import static io.trino.spi.expression.StandardFunctions.EQUAL_OPERATOR_FUNCTION_NAME;

import com.google.common.collect.Lists;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trinokylin.offer.Reply;
import io.trinokylin.plugin.build.CapturedHandle;
import io.trinokylin.plugin.explain.Outcomes;
import io.trinokylin.plugin.expr.Condition;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.expr.Exprs;
import io.trinokylin.plugin.expr.SqlWriter;
import io.trinokylin.plugin.planning.QueryContext;
import io.trinokylin.plugin.query.Aggregation;
import io.trinokylin.plugin.query.NoMatch;
import io.trinokylin.plugin.query.ResultShape;
import io.trinokylin.plugin.query.StarQuery;
import io.trinokylin.plugin.read.OutputColumn;
import io.trinokylin.store.Sql;
import io.trinokylin.store.model.TableName;
import io.trinokylin.store.task.CapturedView;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Calls for the builder's {@link CapturedView#query}, whose plan tells it what a view stands for. */
final class ViewPushdown extends StarPushdown {
    private final Outcomes outcomes;

    ViewPushdown(QueryContext context) {
        super(context.source(), ResultShape.GROUPS);
        this.outcomes = context.outcomes();
    }

    @Override
    protected boolean wants(TableName table) {
        return true;
    }

    @Override
    protected ConnectorTableHandle accept(StarQuery query, Aggregation aggregation) {
        List<Expr> arguments = aggregation.aggregates().stream()
                .flatMap(call -> call.arguments().stream())
                .toList();
        if (arguments.isEmpty()
                || !(arguments.getFirst() instanceof Expr.Literal mark
                        && mark.toString().equals(CapturedView.MARK))) {
            return new RefusedHandle(new Reply.Refusal(false, "it is a part of the view"));
        }
        try {
            List<CapturedView.Table> tables = new ArrayList<>();
            for (StarQuery.Table table : query.sources()) {
                int position = tables.size();
                boolean toOne = query.conditions()
                        .anyMatch(condition -> condition.demandsOneRow()
                                && condition.expression().fields().anyMatch(field -> field.table() == position));
                tables.add(new CapturedView.Table(
                        table.table(),
                        table.on().isPresent() ? Optional.of(sql(table.on().get())) : Optional.empty(),
                        toOne));
            }
            Optional<String> column = arguments.size() > 1 ? Optional.of(sql(arguments.getLast())) : Optional.empty();
            return new CapturedHandle(
                    CapturedView.IN_PLAN.encode(new CapturedView(tables, sql(query.where()), column)),
                    OutputColumn.of(aggregation));
        } catch (NoMatch e) {
            outcomes.declined(query.sources().getFirst().table(), String.valueOf(e.getMessage()));
            return new RefusedHandle(new Reply.Refusal(false, e.withoutValues()));
        }
    }

    private static List<String> sql(List<Condition> conditions) throws NoMatch {
        List<String> predicates = new ArrayList<>();
        for (Condition condition : conditions) {
            if (!condition.demandsOneRow()) {
                predicates.add(sql(onColumns(condition.toPredicate().orElseThrow(() -> unwritable(condition)))));
            }
        }
        return predicates;
    }

    /** Drops the casts that only widen a key, so that the join is on the lookup's own column. */
    private static Expr onColumns(Expr predicate) {
        return predicate instanceof Expr.Apply equal && equal.calls(EQUAL_OPERATOR_FUNCTION_NAME)
                ? new Expr.Apply(equal.function(), Lists.transform(equal.arguments(), Exprs::unwiden), equal.type())
                : predicate;
    }

    private static String sql(Expr expression) throws NoMatch {
        return SqlWriter.of(expression, field -> Sql.identifier(field.table() + "." + field.name()))
                .orElseThrow(() -> unwritable(expression));
    }

    private static NoMatch unwritable(Object expression) {
        return new NoMatch(NoMatch.Stage.COLUMNS, "%s cannot be written back as SQL", expression);
    }
}
