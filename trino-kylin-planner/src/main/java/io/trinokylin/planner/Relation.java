package io.trinokylin.planner;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.Streams;
import io.trino.sql.ir.Expression;
import io.trino.sql.ir.IrUtils;
import io.trino.sql.ir.Reference;
import io.trino.sql.planner.DeterminismEvaluator;
import io.trino.sql.planner.ExpressionSymbolInliner;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.plan.PlanNode;
import io.trino.sql.planner.plan.TableScanNode;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A tree of scans, joins, filters and projections, with its filters pulled up and its projections inlined, so that all
 * its expressions are over the scans' own symbols.
 *
 * @param definitions gives an output symbol's expression
 */
record Relation(Tree tree, List<Expression> filters, Function<Symbol, Expression> definitions) {
    /** Nested projections can double an expression at every level. */
    private static final int MAX_EXPRESSION_SIZE = 20_000;

    /** The scans and joins. */
    sealed interface Tree permits Leaf, Product, LeftJoin, FullJoin {}

    sealed interface Leaf extends Tree permits Scan, Foreign {
        PlanNode node();
    }

    /** How many of a table's rows may be joined to one row, for a relation to stand for its plan. */
    enum Matches {
        ANY,
        ONE,
        /** One, because a DISTINCT above the table was left out. */
        ONE_DISTINCT
    }

    record Scan(TableScanNode node, Matches matches) implements Leaf {}

    /** A plan that cannot be offered. */
    record Foreign(PlanNode node) implements Leaf {}

    /** An inner join, whose condition is among the filters above it. */
    record Product(Tree left, Tree right) implements Tree {}

    record LeftJoin(Tree left, Relation right, List<Expression> on) implements Tree {}

    record FullJoin(Foreign left, Foreign right, List<Expression> on) implements Tree {}

    /** Returns a leaf's rows as they are. */
    static Relation of(Leaf leaf) {
        Set<Symbol> outputs = symbols(leaf);
        return new Relation(leaf, List.of(), symbol -> {
            RefusedException.unless(outputs.contains(symbol), Flattener.CORRELATED);
            return symbol.toSymbolReference();
        });
    }

    /** Returns the rows of a tree that pass some filters on its own symbols. */
    static Relation of(Tree tree, List<Expression> filters) {
        return new Relation(tree, filters, Symbol::toSymbolReference);
    }

    Relation filter(List<Expression> predicates) {
        return new Relation(
                tree, concat(filters, predicates.stream().map(this::inline).toList()), definitions);
    }

    Expression inline(Expression expression) {
        if (expression instanceof Reference reference) {
            return definitions.apply(Symbol.from(reference));
        }
        return checked(ExpressionSymbolInliner.inlineSymbols(definitions, Lowering.lower(expression)));
    }

    /** Refuses an expression that inlining has made huge, or whose parts must not be evaluated twice. */
    static Expression checked(Expression inlined) {
        RefusedException.unless(
                IrUtils.preOrder(inlined).limit(MAX_EXPRESSION_SIZE).count() < MAX_EXPRESSION_SIZE,
                "an expression is too large");
        RefusedException.unless(DeterminismEvaluator.isDeterministic(inlined), "an expression is not deterministic");
        return inlined;
    }

    /** Returns all the expressions of the joins and filters. */
    Stream<Expression> conditions() {
        return Stream.concat(filters.stream(), conditions(tree));
    }

    private static Stream<Expression> conditions(Tree tree) {
        return switch (tree) {
            case Scan _, Foreign _ -> Stream.empty();
            case Product product -> Stream.concat(conditions(product.left()), conditions(product.right()));
            case LeftJoin join ->
                Streams.concat(conditions(join.left()), join.right().conditions(), join.on().stream());
            case FullJoin join -> join.on().stream();
        };
    }

    /** Returns the relation with every one of its {@link #conditions} replaced. */
    Relation mapConditions(UnaryOperator<Expression> mapping) {
        return new Relation(
                mapConditions(tree, mapping), filters.stream().map(mapping).toList(), definitions);
    }

    private static Tree mapConditions(Tree tree, UnaryOperator<Expression> mapping) {
        return switch (tree) {
            case Leaf leaf -> leaf;
            case Product product ->
                new Product(mapConditions(product.left(), mapping), mapConditions(product.right(), mapping));
            case LeftJoin join ->
                new LeftJoin(
                        mapConditions(join.left(), mapping),
                        join.right().mapConditions(mapping),
                        join.on().stream().map(mapping).toList());
            case FullJoin join ->
                new FullJoin(
                        join.left(),
                        join.right(),
                        join.on().stream().map(mapping).toList());
        };
    }

    Stream<Scan> scans() {
        return leaves(tree).filter(Scan.class::isInstance).map(Scan.class::cast);
    }

    static Stream<Leaf> leaves(Tree tree) {
        return switch (tree) {
            case Leaf leaf -> Stream.of(leaf);
            case Product product -> Stream.concat(leaves(product.left()), leaves(product.right()));
            case LeftJoin join ->
                Stream.concat(leaves(join.left()), leaves(join.right().tree()));
            case FullJoin join -> Stream.of(join.left(), join.right());
        };
    }

    static Set<Symbol> symbols(Tree tree) {
        return leaves(tree)
                .flatMap(leaf -> leaf.node().getOutputSymbols().stream())
                .collect(toImmutableSet());
    }

    private static List<Expression> concat(List<Expression> first, List<Expression> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
