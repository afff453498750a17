package io.trinokylin.planner;

import com.google.common.collect.BiMap;
import com.google.common.collect.HashBiMap;
import io.trino.metadata.TableHandle;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.predicate.TupleDomain;
import io.trino.sql.ir.Expression;
import io.trino.sql.planner.DomainTranslator;
import io.trino.sql.planner.NodeAndMappings;
import io.trino.sql.planner.PlanCopier;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.SymbolsExtractor;
import io.trino.sql.planner.plan.PlanNode;
import io.trino.sql.planner.plan.TableScanNode;
import io.trinokylin.offer.Offer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Lets a connector answer for a part of one table's rows, and aggregates the remainder as usual.
 *
 * <pre>
 * Aggregation             Aggregation, final
 *   joins          =>       Union
 *     TableScan               TableScan, of the answer
 *                             Aggregation, partial
 *                               joins
 *                                 Union of the remainder's filtered scans
 * </pre>
 */
final class OfferPart {
    private OfferPart() {}

    static PlanNode make(Planning planning, AggregationRequest request) {
        RefusedException.unless(
                request.relation().scans().noneMatch(Relation.Scan::distinct),
                "the remainder would have to be joined to a subquery of distinct rows");
        PartialAggregation stages = new PartialAggregation(planning, request, _ -> true);
        Map<Symbol, Expression> keys = new LinkedHashMap<>();
        Map<Symbol, Expression> finalKeys = new LinkedHashMap<>();
        request.keys().forEach((symbol, key) -> {
            Symbol inner = planning.symbols().newSymbol(symbol);
            keys.put(inner, key);
            finalKeys.put(symbol, inner.toSymbolReference());
        });
        keys.putAll(PartialAggregation.keysOf(SymbolsExtractor.extractUnique(stages.carried()).stream()));
        AggregationRequest partial = new AggregationRequest(request.relation(), keys, stages.partial());
        AggregationRequest renamed = partial.withNewSymbols(planning);
        Answer answer = OfferCalls.make(planning.offering(new Offer.Part()), renamed);

        Plans plans = new Plans(planning);
        List<NodeAndMappings> branches =
                new ArrayList<>(List.of(new NodeAndMappings(answer.plan(), renamed.outputs())));
        if (!answer.reply().remainder().isEmpty()) {
            PlanNode rest = plans.aggregate(
                    plans.rows(
                            request.relation(),
                            leaf -> remainder(
                                    planning,
                                    (TableScanNode) leaf,
                                    answer.reply().remainder())),
                    keys,
                    partial.aggregates());
            branches.add(PlanCopier.copyPlan(rest, partial.outputs(), planning.symbols(), planning.ids()));
        }
        return stages.finish(plans.union(partial.outputs(), branches), finalKeys);
    }

    /** Returns the rows of a scan that the answer leaves out. That is all of them for a lookup. */
    private static PlanNode remainder(Planning planning, TableScanNode scan, List<Integer> scans) {
        List<NodeAndMappings> pieces = scans.stream()
                .flatMap(id -> planning
                        .metadata()
                        .applyFilter(
                                planning.offering(new Offer.Fetch(id)).session(),
                                scan.getTable(),
                                Constraint.alwaysTrue())
                        .stream())
                .map(piece -> filtered(planning, scan, piece.getHandle(), piece.getRemainingFilter()))
                .toList();
        return pieces.isEmpty() ? scan : new Plans(planning).union(scan.getOutputSymbols(), pieces);
    }

    /** Scans a table for the columns of another scan, with a filter that may need further columns. */
    private static NodeAndMappings filtered(
            Planning planning, TableScanNode like, TableHandle table, TupleDomain<ColumnHandle> filter) {
        BiMap<ColumnHandle, Symbol> symbols = HashBiMap.create();
        List<Symbol> outputs = like.getOutputSymbols().stream()
                .map(symbol -> symbols.computeIfAbsent(
                        like.getAssignments().get(symbol),
                        _ -> planning.symbols().newSymbol(symbol)))
                .toList();
        List<Expression> conditions = filter.getDomains().orElseThrow().entrySet().stream()
                .map(entry -> {
                    Symbol column = symbols.computeIfAbsent(
                            entry.getKey(),
                            _ -> planning.symbols()
                                    .newSymbol("remainder", entry.getValue().getType()));
                    return new DomainTranslator(planning.metadata())
                            .toPredicate(entry.getValue(), column.toSymbolReference());
                })
                .toList();
        PlanNode scan = new TableScanNode(
                planning.ids().getNextId(),
                table,
                List.copyOf(symbols.values()),
                symbols.inverse(),
                TupleDomain.all(),
                Optional.empty(),
                false,
                Optional.empty());
        return new NodeAndMappings(new Plans(planning).filter(scan, conditions), outputs);
    }
}
