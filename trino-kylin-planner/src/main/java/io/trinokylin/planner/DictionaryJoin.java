package io.trinokylin.planner;

import com.google.common.collect.Maps;
import io.trino.Session;
import io.trino.metadata.TableHandle;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.function.OperatorType;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.Type;
import io.trino.sql.ir.Expression;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.plan.JoinType;
import io.trino.sql.planner.plan.PlanNode;
import io.trino.sql.planner.plan.TableScanNode;
import io.trinokylin.offer.Offer;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A left join to a cube's dictionary, whose columns are a value and the number that the cube's bitmaps have for it. */
record DictionaryJoin(Planning planning, TableScanNode dictionary) {
    /** Returns the scan that a reply to an offer of a relation has named. */
    static TableScanNode fetch(Planning planning, Relation relation, int scan) {
        Session fetching = planning.offering(new Offer.Fetch(scan)).session();
        TableHandle table = relation.scans()
                .flatMap(each ->
                        planning
                                .metadata()
                                .applyFilter(fetching, each.node().getTable(), Constraint.alwaysTrue())
                                .stream())
                .findFirst()
                .orElseThrow()
                .getHandle();
        Map<Symbol, ColumnHandle> columns = Maps.uniqueIndex(
                planning.metadata().getColumnHandles(fetching, table).values(),
                column -> planning.symbols()
                        .newSymbol(
                                "dictionary",
                                planning.metadata()
                                        .getColumnMetadata(fetching, table, column)
                                        .getType()));
        return new TableScanNode(
                planning.ids().getNextId(),
                table,
                List.copyOf(columns.keySet()),
                columns,
                TupleDomain.all(),
                Optional.empty(),
                false,
                Optional.empty());
    }

    Expression value(Type type) {
        return planning.cast(dictionary.getOutputSymbols().getFirst().toSymbolReference(), type);
    }

    Expression number() {
        return dictionary.getOutputSymbols().getLast().toSymbolReference();
    }

    PlanNode byValue(PlanNode rows, Expression value) {
        return join(rows, value, value(value.type()));
    }

    PlanNode byNumber(PlanNode rows, Expression number) {
        return join(rows, number, number());
    }

    private PlanNode join(PlanNode rows, Expression wanted, Expression stored) {
        return new Plans(planning)
                .join(JoinType.LEFT, rows, dictionary, List.of(planning.operator(OperatorType.EQUAL, wanted, stored)));
    }
}
