package io.trinokylin.planner;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.trino.Session;
import io.trino.metadata.TableHandle;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.predicate.TupleDomain;
import io.trino.sql.ir.Case;
import io.trino.sql.ir.Constant;
import io.trino.sql.ir.Expression;
import io.trino.sql.ir.IrExpressions;
import io.trino.sql.ir.IrUtils;
import io.trino.sql.ir.IsNull;
import io.trino.sql.ir.WhenClause;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.plan.JoinNode;
import io.trino.sql.planner.plan.JoinType;
import io.trino.sql.planner.plan.PlanNode;
import io.trino.sql.planner.plan.TableScanNode;
import io.trinokylin.offer.Functions;
import io.trinokylin.offer.Offer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Gives the remainder's values the numbers that a cube's bitmap has for them, by a left join to the cube's dictionary.
 */
record DictionaryJoin(Planning planning, TableScanNode dictionary, AggregationRequest.Aggregate sketch) {
    static DictionaryJoin of(Planning planning, Relation relation, int scan, AggregationRequest.Aggregate sketch) {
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
        return new DictionaryJoin(
                planning,
                new TableScanNode(
                        planning.ids().getNextId(),
                        table,
                        List.copyOf(columns.keySet()),
                        columns,
                        TupleDomain.all(),
                        Optional.empty(),
                        false,
                        Optional.empty()),
                sketch);
    }

    private Expression value() {
        return sketch.arguments().getFirst();
    }

    private Expression number() {
        return dictionary.getOutputSymbols().getLast().toSymbolReference();
    }

    PlanNode onto(PlanNode rows) {
        Plans plans = new Plans(planning);
        Symbol value = planning.symbols().newSymbol(value());
        Symbol known = planning.symbols().newSymbol(value);
        Map<Symbol, Expression> withValue =
                new LinkedHashMap<>(Maps.toMap(rows.getOutputSymbols(), Symbol::toSymbolReference));
        withValue.put(value, value());
        Expression stored = dictionary.getOutputSymbols().getFirst().toSymbolReference();
        PlanNode entries = plans.project(
                dictionary,
                ImmutableMap.of(
                        known,
                        stored.type().equals(known.type())
                                ? stored
                                : IrExpressions.cast(planning.context().getTypeManager(), stored, known.type()),
                        Symbol.from(number()),
                        number()));
        return plans.join(
                JoinType.LEFT,
                plans.project(rows, withValue),
                entries,
                List.of(new JoinNode.EquiJoinClause(value, known).toExpression(planning.metadata())));
    }

    AggregationRequest.Aggregate sketchOfNumbers() {
        List<Expression> arguments =
                List.of(number(), sketch.arguments().get(1), sketch.arguments().get(2));
        return new AggregationRequest.Aggregate(
                planning.resolve(Functions.SKETCH, arguments), arguments, false, sketch.filter());
    }

    /** Returns the value if it counts and the dictionary lacks it, and otherwise NULL. */
    Expression unnumberedValue() {
        return new Case(
                List.of(new WhenClause(
                        IrUtils.and(Stream.concat(Stream.of(new IsNull(number())), sketch.filter().stream())
                                .toList()),
                        value())),
                new Constant(value().type(), null));
    }
}
