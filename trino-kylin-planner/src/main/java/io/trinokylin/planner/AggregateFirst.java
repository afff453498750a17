package io.trinokylin.planner;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Comparator.comparingInt;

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
    /** With up to so many modelled tables, every subset of them is tried. With more, those that keep one table or leave out one. */
    private static final int ALL_SUBSETS = 4;

    private final Planning planning;
    private final Set<TableScanNode> offered;
    private final Question question;
    private final Set<Symbol> insideSymbols = new HashSet<>();
    private Relation.@Nullable Tree inside;
    private final List<Step> outside = new ArrayList<>();

    /** One join of a chain. It is a left join if it has conditions of its own. */
    private record Step(Relation relation, Optional<List<Expression>> on) {}

    private AggregateFirst(Planning planning, Question question, Set<TableScanNode> offered) {
        this.offered = offered;
        this.planning = planning;
        this.question = question;
    }

    /**
     * Returns a plan for the question.
     *
     * @param answer answers the inner question, or refuses it
     * @param rewrite is applied to what is joined afterwards
     */
    static PlanNode make(
            Planning planning,
            Question question,
            Function<Question, PlanNode> answer,
            UnaryOperator<PlanNode> rewrite) {
        // A table that some model names may still be one that this query's cube cannot join, so fewer are tried next.
        Set<TableScanNode> modelled = question.relation()
                .scans()
                .map(Relation.Scan::node)
                .filter(scan -> Offer.opens(planning, scan))
                .collect(toImmutableSet());
        for (Set<TableScanNode> tables : subsets(modelled)) {
            Optional<PlanNode> plan = Refused.attempt(() -> {
                AggregateFirst split = new AggregateFirst(planning, question, tables);
                split.sort(question.relation().tree());
                return split.plan(answer, rewrite);
            });
            if (plan.isPresent()) {
                return plan.get();
            }
        }
        throw new Refused();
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

    /** A left join commutes with the joins that its condition does not mention, so each side keeps only its own order. */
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

    private PlanNode plan(Function<Question, PlanNode> answer, UnaryOperator<PlanNode> rewrite) {
        if (inside == null || outside.isEmpty()) {
            throw new Refused();
        }

        Predicate<Expression> isInside =
                expression -> insideSymbols.containsAll(SymbolsExtractor.extractUnique(expression));
        List<Expression> filters = question.relation().filters().stream()
                .flatMap(filter -> IrUtils.extractConjuncts(filter).stream())
                .toList();
        List<Expression> later = filters.stream().filter(isInside.negate()).toList();
        Stages stages = new Stages(planning, question, isInside);
        // Only bare columns are keys: an expression might fail on a row that a later join drops.
        Map<Symbol, Expression> keys = Stages.keysOf(SymbolsExtractor.extractUnique(Streams.concat(
                                later.stream(),
                                question.keys().values().stream(),
                                stages.carried().stream(),
                                outside.stream().flatMap(step -> step.on().orElse(List.of()).stream()))
                        .toList())
                .stream()
                .filter(insideSymbols::contains));
        // Without a key, no rows would still give one row to join.
        Refused.unless(!keys.isEmpty());
        PlanNode rows = answer.apply(new Question(
                new Relation(inside, filters.stream().filter(isInside).toList(), Symbol::toSymbolReference),
                keys,
                stages.first()));
        Plans plans = new Plans(planning);
        for (Step step : outside) {
            rows = plans.join(
                    step.on().isPresent() ? JoinType.LEFT : JoinType.INNER,
                    rows,
                    plans.rows(step.relation(), rewrite),
                    step.on().orElse(List.of()));
        }
        return stages.finish(plans.filter(rows, later), question.keys());
    }
}
