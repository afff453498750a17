package io.trinokylin.planner;

import com.google.common.collect.BiMap;
import com.google.common.collect.HashBiMap;
import com.google.common.collect.MoreCollectors;
import io.trino.metadata.TableHandle;
import io.trino.spi.connector.CatalogSchemaTableName;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import io.trino.sql.ir.Expression;
import io.trino.sql.planner.DomainTranslator;
import io.trino.sql.planner.NodeAndMappings;
import io.trino.sql.planner.PlanCopier;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.SymbolsExtractor;
import io.trino.sql.planner.optimizations.PlanNodeSearcher;
import io.trino.sql.planner.plan.PlanNode;
import io.trino.sql.planner.plan.TableScanNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Lets a connector answer for some partitions of one table, and aggregates the others as usual.
 *
 * <pre>
 * Aggregation             Aggregation
 *   joins          =>       Union
 *     TableScan               TableScan, of the answer
 *                             Aggregation
 *                               joins
 *                                 Filter, for the rest
 *                                   TableScan
 * </pre>
 */
final class OfferPart {
    private OfferPart() {}

    static PlanNode make(Planning planning, Question question) {
        Planning offering = planning.offering("part");
        Refused.unless(
                question.relation().scans().allMatch(scan -> !scan.distinct() && Offer.opens(offering, scan.node())));
        Stages stages = new Stages(planning, question, _ -> true);
        Map<Symbol, Expression> keys = new LinkedHashMap<>();
        Map<Symbol, Expression> finalKeys = new LinkedHashMap<>();
        question.keys().forEach((symbol, key) -> {
            Symbol inner = planning.symbols().newSymbol(symbol);
            keys.put(inner, key);
            finalKeys.put(symbol, inner.toSymbolReference());
        });
        keys.putAll(Stages.keysOf(SymbolsExtractor.extractUnique(stages.carried()).stream()));
        Question first = new Question(question.relation(), keys, stages.first());
        Question renamed = first.withNewSymbols(planning);
        PlanNode answered = Offer.make(offering, renamed);

        // Under this offer, a handle's name and predicate say which table's rows it stands for, and which of them.
        TableHandle answer = ((TableScanNode) PlanNodeSearcher.searchFrom(answered)
                        .whereIsInstanceOfAny(TableScanNode.class)
                        .findOnlyElement())
                .getTable();
        CatalogSchemaTableName table = planning.metadata().getTableName(offering.session(), answer);
        TupleDomain<ColumnHandle> covered = planning.metadata()
                .getTableProperties(offering.session(), answer)
                .getPredicate();
        Plans plans = new Plans(planning);
        PlanNode rest = plans.aggregate(
                plans.rows(
                        question.relation(),
                        leaf -> leaf instanceof TableScanNode scan
                                        && planning.metadata()
                                                .getTableName(planning.session(), scan.getTable())
                                                .equals(table)
                                ? without(planning, scan, covered)
                                : leaf),
                keys,
                first.aggregates());
        return stages.finish(
                plans.union(
                        first.outputs(),
                        List.of(
                                new NodeAndMappings(answered, renamed.outputs()),
                                PlanCopier.copyPlan(rest, first.outputs(), planning.symbols(), planning.ids()))),
                finalKeys);
    }

    private static PlanNode without(Planning planning, TableScanNode scan, TupleDomain<ColumnHandle> covered) {
        Map.Entry<ColumnHandle, Domain> part =
                covered.getDomains().orElseThrow().entrySet().stream().collect(MoreCollectors.onlyElement());
        BiMap<Symbol, ColumnHandle> columns = HashBiMap.create(scan.getAssignments());
        Symbol column = columns.inverse()
                .computeIfAbsent(
                        part.getKey(),
                        _ -> planning.symbols()
                                .newSymbol("partition", part.getValue().getType()));
        PlanNode wider = new TableScanNode(
                scan.getId(),
                scan.getTable(),
                List.copyOf(columns.keySet()),
                columns,
                scan.getEnforcedConstraint(),
                Optional.empty(),
                false,
                scan.getUseConnectorNodePartitioning());
        return new Plans(planning)
                .filter(
                        wider,
                        List.of(new DomainTranslator(planning.metadata())
                                .toPredicate(part.getValue().complement(), column.toSymbolReference())));
    }
}
