package io.trinokylin.planner;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Comparator.comparingInt;

import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import io.trino.sql.ir.Expression;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.plan.PlanNode;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Finds the {@link Cut}s of a tree of joins: below it a fact table with some of its lookups, a subquery that has a fact
 * table, or the optional side of an outer join.
 *
 * @param rewrite is applied to what is joined afterwards
 */
record JoinCuts(Planning planning, Relation relation, UnaryOperator<PlanNode> rewrite) {
    /**
     * With up to so many modelled tables, every subset of them is tried. With more, those that keep one table or leave
     * out one.
     */
    private static final int ALL_SUBSETS = 4;

    /** One join of a chain. It is a left join if it has conditions of its own. */
    private record Step(Relation relation, Optional<List<Expression>> on) {
        Relation.Tree after(Relation.Tree earlier) {
            return on.<Relation.Tree>map(conditions -> new Relation.LeftJoin(earlier, relation, conditions))
                    .orElseGet(() -> new Relation.Product(earlier, relation.tree()));
        }
    }

    /** Returns the cuts, those with the most tables below them first. */
    List<Cut> all() {
        List<Step> chain = chain(relation.tree()).toList();
        // A table that some model names may still be one that this query's cube cannot join, so fewer are tried next.
        Set<Step> modelled = chain.stream()
                .filter(step ->
                        step.relation().tree() instanceof Relation.Scan scan && OfferCalls.opens(planning, scan.node()))
                .collect(toImmutableSet());
        Stream<Set<Step>> subqueries = chain.stream()
                .filter(step -> step.relation().tree() instanceof Relation.Foreign)
                .map(Set::of);
        return Stream.concat(
                        Stream.concat(subsets(modelled), subqueries).flatMap(below -> below(chain, below).stream()),
                        chain.stream().flatMap(step -> optionalSides(chain, step)))
                .toList();
    }

    private static Stream<Step> chain(Relation.Tree tree) {
        return switch (tree) {
            case Relation.Product product -> Stream.concat(chain(product.left()), chain(product.right()));
            case Relation.LeftJoin join ->
                Stream.concat(chain(join.left()), Stream.of(new Step(join.right(), Optional.of(join.on()))));
            case Relation.Leaf _, Relation.FullJoin _ ->
                Stream.of(new Step(Relation.of(tree, List.of()), Optional.empty()));
        };
    }

    private static <T> Stream<Set<T>> subsets(Set<T> all) {
        Stream<Set<T>> subsets = all.size() <= ALL_SUBSETS
                ? Sets.powerSet(all).stream()
                : Streams.concat(
                        Stream.of(all),
                        all.stream().map(one -> Sets.difference(all, Set.of(one))),
                        all.stream().map(Set::of));
        return subsets.sorted(comparingInt(subset -> -subset.size()));
    }

    private boolean readsFacts(Relation.Tree tree) {
        return tree instanceof Relation.Leaf leaf && planning.readsFacts(leaf.node());
    }

    /** Returns a chain's joins as a tree. It must start with an inner join. */
    private static Relation.Tree tree(List<Step> chain) {
        Relation.Tree tree = chain.getFirst().relation().tree();
        for (Step step : chain.subList(1, chain.size())) {
            tree = step.after(tree);
        }
        return tree;
    }

    /**
     * Cuts some steps from the others. A left join commutes with the joins that its condition does not mention, so each
     * side keeps only its own order.
     */
    private Optional<Cut> below(List<Step> chain, Set<Step> wanted) {
        List<Step> inner = chain.stream().filter(wanted::contains).toList();
        if (inner.size() == chain.size()
                || inner.stream()
                        .noneMatch(step -> step.on().isEmpty()
                                && readsFacts(step.relation().tree()))
                || inner.getFirst().on().isPresent()) {
            return Optional.empty();
        }
        Set<Symbol> symbols = Relation.symbols(tree(inner));
        Predicate<Expression> isBelow = expression -> Expressions.readsOnly(expression, symbols);
        if (!inner.stream()
                .flatMap(step -> step.on().orElse(List.of()).stream())
                .allMatch(isBelow)) {
            return Optional.empty();
        }
        List<Expression> filters = Expressions.conjuncts(relation.filters());
        Relation.Leaf place = Relation.leaves(tree(inner)).findFirst().orElseThrow();
        List<Step> outer = Stream.concat(
                        Stream.of(new Step(Relation.of(place), Optional.empty())),
                        chain.stream().filter(step -> !wanted.contains(step)))
                .toList();
        return Optional.of(cut(
                Relation.of(tree(inner), filters.stream().filter(isBelow).toList()),
                false,
                Relation.of(
                        tree(outer), filters.stream().filter(isBelow.negate()).toList()),
                place));
    }

    private Stream<Cut> optionalSides(List<Step> chain, Step step) {
        if (step.relation().tree() instanceof Relation.FullJoin join) {
            return Stream.of(join.left(), join.right())
                    .filter(this::readsFacts)
                    .map(side -> cut(Relation.of(side), true, relation, side));
        }
        if (step.on().isEmpty() || !(step.relation().tree() instanceof Relation.Leaf side && readsFacts(side))) {
            return Stream.empty();
        }
        List<Step> outer = chain.stream()
                .map(other -> other.equals(step) ? new Step(Relation.of(side), step.on()) : other)
                .toList();
        return Stream.of(cut(step.relation(), true, Relation.of(tree(outer), relation.filters()), side));
    }

    /** Returns the cut whose aggregated rows take the place of a leaf in some joins. */
    private Cut cut(Relation inner, boolean optional, Relation outer, Relation.Leaf place) {
        return new Cut(inner, optional, keys -> {
            Relation joins = outer.mapConditions(keys::rewrite);
            return rows ->
                    new Plans(planning).rows(joins, leaf -> leaf.equals(place.node()) ? rows : rewrite.apply(leaf));
        });
    }
}
