package io.trinokylin.planner;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.BiMap;
import com.google.common.collect.HashBiMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.trino.metadata.TableHandle;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.predicate.TupleDomain;
import io.trino.sql.ir.Expression;
import io.trino.sql.ir.IrExpressions;
import io.trino.sql.ir.IsNull;
import io.trino.sql.planner.DomainTranslator;
import io.trino.sql.planner.NodeAndMappings;
import io.trino.sql.planner.PlanCopier;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.plan.PlanNode;
import io.trino.sql.planner.plan.TableScanNode;
import io.trinokylin.offer.Functions;
import io.trinokylin.offer.Offer;
import io.trinokylin.planner.AggregationRequest.Aggregate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Offers a first stage. The connector may answer for a part of one table's rows, and the remainder is then aggregated
 * as usual.
 *
 * <pre>
 * Aggregation, partial       Union
 *   joins               =>     TableScan, of the answer
 *     TableScan                Aggregation, partial
 *                                joins
 *                                  Union of the remainder's filtered scans
 * </pre>
 */
record OfferPart(Planning planning, Relation relation, Partial partial) {
    /** With more distinct counts of text than this, either all or none of them group by their values. */
    private static final int MOST_MIXED = 3;

    /**
     * Offers the stage whole and, if the connector says that it has a part of the rows, for that part.
     *
     * @param usesAllRows false if a later join may drop rows. The connector shows that its own part cannot fail on
     *     those, but nothing shows that of the remainder
     */
    Partial.Rows wholeOrPart(boolean usesAllRows) {
        try {
            return offer(planning);
        } catch (RefusedException refusal) {
            if (!refusal.partPossible()) {
                throw refusal;
            }
            RefusedException.unless(
                    usesAllRows || !partial.mayFail(planning), "an expression may fail on rows that a join drops");
            return part();
        }
    }

    Partial.Rows part() {
        RefusedException.unless(
                relation.scans().noneMatch(scan -> scan.matches() == Relation.Matches.ONE_DISTINCT),
                "the remainder would have to be joined to a subquery of distinct rows");
        return offer(planning.offering(new Offer.Part()));
    }

    /** A cube counts text either from a measure, through its dictionary, or from a dimension. */
    private Partial.Rows offer(Planning offering) {
        Set<Symbol> counts = partial.values().keySet();
        return RefusedException.firstOf((counts.size() <= MOST_MIXED
                        ? Sets.powerSet(counts).stream()
                        : Stream.of(Set.<Symbol>of(), counts))
                .map(grouped -> () -> offer(offering, partial.over(relation, grouped))));
    }

    private Partial.Rows offer(Planning offering, AggregationRequest request) {
        AggregationRequest renamed = request.withNewSymbols(planning);
        Answer answer = OfferCalls.make(offering, renamed);
        List<Symbol> numbered = request.aggregates().keySet().stream()
                .filter(partial.values()::containsKey)
                .toList();
        RefusedException.unless(
                answer.reply().dictionaries().size() == numbered.size(), "its distinct values cannot be numbered");
        Map<Symbol, Supplier<TableScanNode>> dictionaries = Maps.toMap(
                numbered,
                state -> () -> DictionaryJoin.fetch(
                        planning, relation, answer.reply().dictionaries().get(numbered.indexOf(state))));

        Plans plans = new Plans(planning);
        List<NodeAndMappings> branches =
                new ArrayList<>(List.of(plans.branch(answer.plan(), partial.outputs(), request.outputsOf(renamed))));
        if (!answer.reply().remainder().isEmpty()) {
            branches.add(remainder(request, answer.reply().remainder(), dictionaries));
        }
        return new Partial.Rows(plans.union(partial.outputs(), branches), dictionaries);
    }

    private NodeAndMappings remainder(
            AggregationRequest request, List<Integer> scans, Map<Symbol, Supplier<TableScanNode>> dictionaries) {
        Plans plans = new Plans(planning);
        PlanNode rows = plans.rows(relation, leaf -> remainder(planning, (TableScanNode) leaf, scans));
        Map<Symbol, Expression> keys = new LinkedHashMap<>(request.keys());
        Map<Symbol, Aggregate> states = new LinkedHashMap<>(request.aggregates());
        for (Map.Entry<Symbol, Supplier<TableScanNode>> entry : dictionaries.entrySet()) {
            Aggregate sketch = requireNonNull(states.get(entry.getKey()));
            DictionaryJoin join = new DictionaryJoin(planning, entry.getValue().get());
            rows = join.byValue(rows, sketch.arguments().getFirst());
            states.put(
                    entry.getKey(),
                    planning.aggregate(
                            Functions.SKETCH, sketch.of(join.number()).arguments(), sketch.filter()));
            keys.put(
                    requireNonNull(partial.values().get(entry.getKey())),
                    IrExpressions.ifExpression(new IsNull(join.number()), sketch.filteredArgument()));
        }
        PlanNode aggregated = plans.aggregate(rows, keys, states);
        NodeAndMappings branch =
                plans.branch(aggregated, partial.outputs(), Plans.identities(aggregated.getOutputSymbols()));
        return PlanCopier.copyPlan(branch.getNode(), branch.getFields(), planning.symbols(), planning.ids());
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
