package io.trinokylin.planner;

import com.google.common.collect.BiMap;
import com.google.common.collect.HashBiMap;
import com.google.common.collect.Maps;
import io.trino.metadata.TableHandle;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.predicate.TupleDomain;
import io.trino.sql.ir.Constant;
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
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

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
        boolean countsDistinct = request.aggregates().values().stream()
                .anyMatch(call ->
                        call.distinct() || call.function().name().functionName().equals("approx_distinct"));
        return countsDistinct
                ? RefusedException.attempt(() -> make(planning, request, false))
                        .orElseGet(() -> make(planning, request, true))
                : make(planning, request, false);
    }

    private static PlanNode make(Planning planning, AggregationRequest request, boolean withBitmaps) {
        PartialAggregation stages = new PartialAggregation(planning, request, _ -> true, withBitmaps);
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
        List<Symbol> outputs = Stream.concat(partial.outputs().stream(), stages.unnumbered().values().stream())
                .toList();
        Map<Symbol, Expression> answered =
                new LinkedHashMap<>(Maps.toMap(renamed.outputs(), Symbol::toSymbolReference));
        stages.unnumbered()
                .values()
                .forEach(key -> answered.put(planning.symbols().newSymbol(key), new Constant(key.type(), null)));
        List<NodeAndMappings> branches = new ArrayList<>(
                List.of(new NodeAndMappings(plans.project(answer.plan(), answered), List.copyOf(answered.keySet()))));
        if (!answer.reply().remainder().isEmpty()) {
            RefusedException.unless(
                    answer.reply().dictionaries().size() == stages.unnumbered().size(),
                    "the remainder's distinct values cannot be numbered");
            PlanNode rows = plans.rows(
                    request.relation(),
                    leaf -> remainder(
                            planning, (TableScanNode) leaf, answer.reply().remainder()));
            Map<Symbol, Expression> restKeys = new LinkedHashMap<>(keys);
            Map<Symbol, AggregationRequest.Aggregate> aggregates = new LinkedHashMap<>(partial.aggregates());
            Iterator<Integer> dictionaries = answer.reply().dictionaries().iterator();
            for (Map.Entry<Symbol, AggregationRequest.Aggregate> entry :
                    partial.aggregates().entrySet()) {
                Symbol unnumbered = stages.unnumbered().get(entry.getValue());
                if (unnumbered != null) {
                    DictionaryJoin join =
                            DictionaryJoin.of(planning, request.relation(), dictionaries.next(), entry.getValue());
                    rows = join.onto(rows);
                    aggregates.put(entry.getKey(), join.sketchOfNumbers());
                    restKeys.put(unnumbered, join.unnumberedValue());
                }
            }
            branches.add(PlanCopier.copyPlan(
                    plans.aggregate(rows, restKeys, aggregates), outputs, planning.symbols(), planning.ids()));
        }
        return stages.finish(plans.union(outputs, branches), finalKeys);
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
