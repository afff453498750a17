package io.trinokylin.planner;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import io.trino.sql.ir.Expression;
import io.trino.sql.ir.IrUtils;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.SymbolsExtractor;
import io.trino.sql.planner.plan.JoinType;
import io.trino.sql.planner.plan.PlanNode;
import io.trino.sql.planner.plan.TableScanNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Moves the joins to what a connector cannot take above an aggregation of what it can.
 *
 * <pre>
 * Aggregation                 Aggregation
 *   Join                        Join
 *     Join               =>       Aggregation, also by what the join needs
 *       fact, lookup                Join
 *     foreign                         fact, lookup
 *                                 foreign
 * </pre>
 */
final class AggregateFirst {
    /**
     * With up to so many modelled tables, every subset of them is tried. With more, those that keep one table or leave
     * out one.
     */
    private static final int ALL_SUBSETS = 4;

    private final Planning planning;
    private final Set<TableScanNode> offered;
    private final AggregationRequest request;
    private final Set<Symbol> insideSymbols = new HashSet<>();
    private Relation.@Nullable Tree inside;
    private final List<Step> outside = new ArrayList<>();

    /** One join of a chain. It is a left join if it has conditions of its own. */
    private record Step(Relation relation, Optional<List<Expression>> on) {}

    private AggregateFirst(Planning planning, AggregationRequest request, Set<TableScanNode> offered) {
        this.offered = offered;
        this.planning = planning;
        this.request = request;
    }

    /**
     * Returns a plan for the request.
     *
     * @param answer answers the inner request, or refuses it
     * @param rewrite is applied to what is joined afterwards
     */
    static PlanNode make(
            Planning planning,
            AggregationRequest request,
            Function<AggregationRequest, PlanNode> answer,
            UnaryOperator<PlanNode> rewrite) {
        // A table that some model names may still be one that this query's cube cannot join, so fewer are tried next.
        Set<TableScanNode> modelled = request.relation()
                .scans()
                .map(Relation.Scan::node)
                .filter(scan -> OfferCalls.opens(planning, scan))
                .collect(toImmutableSet());
        for (Set<TableScanNode> tables : subsets(modelled)) {
            Optional<PlanNode> plan = RefusedException.attempt(() -> {
                AggregateFirst attempt = new AggregateFirst(planning, request, tables);
                attempt.sort(request.relation().tree());
                return RefusedException.attempt(() -> attempt.plan(answer, rewrite, true))
                        .orElseGet(() -> attempt.plan(answer, rewrite, false));
            });
            if (plan.isPresent()) {
                return plan.get();
            }
        }
        throw new RefusedException("no subset of its tables has an answer");
    }

    /** Returns the subsets to try, the largest first. */
    private static <T> List<Set<T>> subsets(Set<T> all) {
        Stream<Set<T>> subsets = all.size() <= ALL_SUBSETS
                ? Sets.powerSet(all).stream()
                : Streams.concat(
                        Stream.of(all),
                        all.stream().map(one -> Sets.difference(all, Set.of(one))),
                        all.stream().map(Set::of));
        return subsets.filter(subset -> !subset.isEmpty())
                .sorted(comparingInt(subset -> -subset.size()))
                .toList();
    }

    /**
     * A left join commutes with the joins that its condition does not mention, so each side keeps only its own order.
     */
    private void sort(Relation.Tree tree) {
        switch (tree) {
            case Relation.Product product -> {
                sort(product.left());
                sort(product.right());
            }
            case Relation.LeftJoin join -> {
                sort(join.left());
                if (inside != null
                        && join.right().tree() instanceof Relation.Scan scan
                        && offered.contains(scan.node())
                        && Sets.union(insideSymbols, Set.copyOf(scan.node().getOutputSymbols()))
                                .containsAll(SymbolsExtractor.extractUnique(join.on()))) {
                    inside = new Relation.LeftJoin(inside, join.right(), join.on());
                    insideSymbols.addAll(scan.node().getOutputSymbols());
                } else {
                    outside.add(new Step(join.right(), Optional.of(join.on())));
                }
            }
            case Relation.Scan scan
            when offered.contains(scan.node()) -> {
                inside = inside == null ? scan : new Relation.Product(inside, scan);
                insideSymbols.addAll(scan.node().getOutputSymbols());
            }
            default ->
                outside.add(new Step(new Relation(tree, List.of(), Symbol::toSymbolReference), Optional.empty()));
        }
    }

    /**
     * Returns the plan, with either the expressions that the joins need or only their columns as keys. An expression
     * may fail on a row that a later join drops, and the connector then refuses it.
     */
    private PlanNode plan(
            Function<AggregationRequest, PlanNode> answer, UnaryOperator<PlanNode> rewrite, boolean computeKeys) {
        if (inside == null || outside.isEmpty()) {
            throw new RefusedException("there is no join to move");
        }

        Predicate<Expression> isInside =
                expression -> insideSymbols.containsAll(SymbolsExtractor.extractUnique(expression));
        List<Expression> filters = request.relation().filters().stream()
                .flatMap(filter -> IrUtils.extractConjuncts(filter).stream())
                .toList();
        ComputedKeys computed = new ComputedKeys(planning, computeKeys ? insideSymbols : Set.of());
        List<Expression> later = filters.stream()
                .filter(isInside.negate())
                .map(computed::rewrite)
                .toList();
        Map<Symbol, Expression> finalKeys = Maps.toMap(
                request.keys().keySet(),
                key -> computed.rewrite(requireNonNull(request.keys().get(key))));
        List<Step> steps = outside.stream()
                .map(step -> new Step(
                        step.relation(),
                        step.on().map(on -> on.stream().map(computed::rewrite).toList())))
                .toList();
        RefusedException.unless(!computeKeys || !computed.keys().isEmpty(), "no key is computed");
        PartialAggregation stages = new PartialAggregation(planning, request, isInside, false);

        Map<Symbol, Expression> keys = new LinkedHashMap<>(computed.keys());
        keys.putAll(PartialAggregation.keysOf(SymbolsExtractor.extractUnique(Streams.concat(
                                later.stream(),
                                finalKeys.values().stream(),
                                stages.carried().stream(),
                                steps.stream().flatMap(step -> step.on().orElse(List.of()).stream()))
                        .toList())
                .stream()
                .filter(insideSymbols::contains)));
        // An aggregation without keys gives one row even for no input, and the join would count it.
        RefusedException.unless(!keys.isEmpty(), "the join needs no column of the fact table");
        PlanNode rows = answer.apply(new AggregationRequest(
                new Relation(inside, filters.stream().filter(isInside).toList(), Symbol::toSymbolReference),
                keys,
                stages.partial()));
        Plans plans = new Plans(planning);
        for (Step step : steps) {
            rows = plans.join(
                    step.on().isPresent() ? JoinType.LEFT : JoinType.INNER,
                    rows,
                    plans.rows(step.relation(), rewrite),
                    step.on().orElse(List.of()));
        }
        return stages.finish(plans.filter(rows, later), finalKeys);
    }
}
