package io.trinokylin.planner;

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
import java.util.function.Function;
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
    sealed interface Tree permits Scan, Foreign, Product, LeftJoin {}

    /**
     * A table.
     *
     * @param distinct whether a DISTINCT was left out above it, which is right only if no row is joined to two of its
     *     rows
     */
    record Scan(TableScanNode node, boolean distinct) implements Tree {}

    /** A plan that cannot be offered. */
    record Foreign(PlanNode node) implements Tree {}

    /** An inner join, whose condition is among the filters above it. */
    record Product(Tree left, Tree right) implements Tree {}

    record LeftJoin(Tree left, Relation right, List<Expression> on) implements Tree {}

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
        };
    }

    Stream<Scan> scans() {
        return scans(tree);
    }

    private static Stream<Scan> scans(Tree tree) {
        return switch (tree) {
            case Scan scan -> Stream.of(scan);
            case Foreign _ -> Stream.empty();
            case Product product -> Stream.concat(scans(product.left()), scans(product.right()));
            case LeftJoin join -> Stream.concat(scans(join.left()), join.right().scans());
        };
    }

    private static List<Expression> concat(List<Expression> first, List<Expression> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
