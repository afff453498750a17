package io.trinokylin.planner;

import com.google.common.collect.Streams;
import io.trino.connector.CatalogHandle;
import io.trino.sql.ir.Cast;
import io.trino.sql.ir.Expression;
import io.trino.sql.ir.IrUtils;
import io.trino.sql.ir.Reference;
import io.trino.sql.planner.DeterminismEvaluator;
import io.trino.sql.planner.ExpressionSymbolInliner;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.plan.FilterNode;
import io.trino.sql.planner.plan.JoinNode;
import io.trino.sql.planner.plan.JoinType;
import io.trino.sql.planner.plan.PlanNode;
import io.trino.sql.planner.plan.ProjectNode;
import io.trino.sql.planner.plan.TableScanNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
    sealed interface Tree permits Scan, Product, LeftJoin {}

    record Scan(TableScanNode node) implements Tree {}

    /** An inner join, whose condition is among the filters above it. */
    record Product(Tree left, Tree right) implements Tree {}

    record LeftJoin(Tree left, Relation right, List<Expression> on) implements Tree {}

    /** Flattens a plan, and refuses one that has any other node or reads any other catalog. */
    static Relation of(PlanNode node, Planning planning, Set<CatalogHandle> catalogs) {
        return switch (node) {
            case TableScanNode scan -> {
                Refused.unless(catalogs.contains(scan.getTable().catalogHandle()) && !scan.isUpdateTarget());
                yield new Relation(new Scan(scan), List.of(), symbol -> {
                    // A symbol from elsewhere is a correlation.
                    Refused.unless(scan.getAssignments().containsKey(symbol));
                    return symbol.toSymbolReference();
                });
            }
            case FilterNode filter -> of(filter.getSource(), planning, catalogs).filter(List.of(filter.getPredicate()));
            case ProjectNode project -> {
                Relation source = of(project.getSource(), planning, catalogs);
                Map<Symbol, Expression> inlined = new HashMap<>();
                yield new Relation(
                        source.tree,
                        source.filters,
                        symbol -> inlined.computeIfAbsent(symbol, _ -> {
                            Expression definition = project.getAssignments().get(symbol);
                            Refused.unless(definition != null);
                            return source.inline(definition);
                        }));
            }
            case JoinNode join ->
                join(join, planning, of(join.getLeft(), planning, catalogs), of(join.getRight(), planning, catalogs));
            default -> throw new Refused();
        };
    }

    private static Relation join(JoinNode join, Planning planning, Relation left, Relation right) {
        Set<Symbol> leftSymbols = Set.copyOf(join.getLeft().getOutputSymbols());
        Relation both = new Relation(
                new Product(left.tree, right.tree),
                concat(left.filters, right.filters),
                symbol -> (leftSymbols.contains(symbol) ? left : right).definitions.apply(symbol));
        List<Expression> on = Stream.concat(
                        join.getCriteria().stream().map(clause -> clause.toExpression(planning.metadata())),
                        join.getFilter().stream())
                .toList();
        if (join.getType() == JoinType.INNER) {
            return both.filter(on);
        }
        Refused.unless(join.getType() != JoinType.FULL);
        boolean keepsLeft = join.getType() == JoinType.LEFT;
        Relation kept = keepsLeft ? left : right;
        return new Relation(
                new LeftJoin(
                        kept.tree,
                        keepsLeft ? right : left,
                        on.stream().map(both::inline).toList()),
                kept.filters,
                symbol -> {
                    Expression definition = both.definitions.apply(symbol);
                    // Computed after the join, any other expression might not be NULL for an unmatched row.
                    Refused.unless(leftSymbols.contains(symbol) == keepsLeft || isColumn(definition));
                    return definition;
                });
    }

    private static boolean isColumn(Expression expression) {
        return expression instanceof Reference || (expression instanceof Cast cast && isColumn(cast.expression()));
    }

    private Relation filter(List<Expression> predicates) {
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
        Refused.unless(IrUtils.preOrder(inlined).limit(MAX_EXPRESSION_SIZE).count() < MAX_EXPRESSION_SIZE
                && DeterminismEvaluator.isDeterministic(inlined));
        return inlined;
    }

    /** Returns all the expressions of the joins and filters. */
    Stream<Expression> conditions() {
        return Stream.concat(filters.stream(), conditions(tree));
    }

    private static Stream<Expression> conditions(Tree tree) {
        return switch (tree) {
            case Scan _ -> Stream.empty();
            case Product product -> Stream.concat(conditions(product.left()), conditions(product.right()));
            case LeftJoin join ->
                Streams.concat(conditions(join.left()), join.right().conditions(), join.on().stream());
        };
    }

    private static List<Expression> concat(List<Expression> first, List<Expression> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
