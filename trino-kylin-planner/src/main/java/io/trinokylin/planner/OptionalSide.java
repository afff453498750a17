package io.trinokylin.planner;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;

import com.google.common.collect.Sets;
import io.trino.sql.ir.Expression;
import io.trino.sql.ir.IrExpressions;
import io.trino.sql.ir.IrUtils;
import io.trino.sql.ir.IsNull;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.plan.TableScanNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Flattens the optional side of a left join. Its columns are computed after the join, so one that would not be NULL for
 * a row without a match is guarded by a test of the key. Its own joins become further left joins.
 *
 * <pre>
 * LeftJoin                  LeftJoin
 *   fact             =>       LeftJoin
 *   Join                        fact, city
 *     city, nation            nation
 * </pre>
 *
 * The columns of the city are then NULL unless the nation has a match too. That is the same as long as no row has two
 * matches, which the connector checks.
 */
final class OptionalSide {
    private final Planning planning;
    private final Set<Symbol> placed;
    private final List<Expression> conditions;
    private final List<Relation.Leaf> required = new ArrayList<>();
    private final List<Relation.LeftJoin> optional = new ArrayList<>();

    /** The joins to make, in order, without their left sides. */
    private final List<Step> steps = new ArrayList<>();

    /** For each required table, what is not NULL exactly where it has a match, if anything is. */
    private final List<Optional<Expression>> keys = new ArrayList<>();

    private record Step(Relation.Leaf table, List<Expression> filters, List<Expression> on) {}

    /** Orders the tables of a side, given its join's conditions over the symbols of both sides' leaves. */
    OptionalSide(Planning planning, Relation.Tree kept, Relation side, List<Expression> on) {
        this.planning = planning;
        this.placed = new HashSet<>(Relation.symbols(kept));
        this.conditions = new ArrayList<>(Expressions.conjuncts(
                Stream.concat(on.stream(), side.filters().stream()).toList()));
        collect(side.tree());
        for (List<Relation.Leaf> left = new ArrayList<>(required); !left.isEmpty(); ) {
            Relation.Leaf next = left.stream()
                    .filter(table -> key(conditions, placed, table).isPresent())
                    .findFirst()
                    .orElse(left.getFirst());
            left.remove(next);
            place(next);
        }
        Set<Symbol> own = Relation.symbols(side.tree());
        for (Relation.LeftJoin join : optional) {
            Relation.Leaf table = (Relation.Leaf) join.right().tree();
            Set<Symbol> earlier = Sets.intersection(placed, own);
            RefusedException.unless(
                    join.on().stream()
                            .anyMatch(condition -> equated(condition, Relation.symbols(table), earlier)
                                    .isPresent()),
                    "the optional side of an outer join has an outer join on no key");
            steps.add(new Step(table, join.right().filters(), join.on()));
            placed.addAll(Relation.symbols(table));
        }
    }

    private void collect(Relation.Tree tree) {
        switch (tree) {
            case Relation.Leaf leaf -> required.add(leaf);
            case Relation.Product product -> {
                collect(product.left());
                collect(product.right());
            }
            case Relation.LeftJoin join -> {
                collect(join.left());
                optional.add(join);
            }
            case Relation.FullJoin _ -> throw new RefusedException("it reads a FULL JOIN");
        }
    }

    private void place(Relation.Leaf table) {
        Set<Symbol> own = Relation.symbols(table);
        keys.add(key(conditions, placed, table));
        placed.addAll(own);
        Map<Boolean, List<Expression>> taken = conditions.stream()
                .filter(condition -> Expressions.readsOnly(condition, placed))
                .collect(partitioningBy(
                        condition -> Expressions.readsAny(condition, own) && Expressions.readsOnly(condition, own)));
        taken.values().forEach(conditions::removeAll);
        steps.add(new Step(table, requireNonNull(taken.get(true)), requireNonNull(taken.get(false))));
    }

    private Optional<Expression> key(List<Expression> all, Set<Symbol> others, Relation.Leaf table) {
        return all.stream()
                .flatMap(condition -> equated(condition, others, Relation.symbols(table)).stream())
                .findFirst();
    }

    /**
     * Returns the operand of an equality that reads some columns and is NULL if they are, where the other reads others.
     */
    private Optional<Expression> equated(Expression condition, Set<Symbol> others, Set<Symbol> columns) {
        if (!(IrExpressions.matchComparison(condition)
                instanceof IrExpressions.Comparison.Equal(Expression left, Expression right))) {
            return Optional.empty();
        }
        return Stream.of(List.of(left, right), List.of(right, left))
                .filter(pair ->
                        Expressions.readsAny(pair.getLast(), others) && Expressions.readsOnly(pair.getLast(), others))
                .map(List::getFirst)
                .filter(operand ->
                        Expressions.readsOnly(operand, columns) && Expressions.isNullOnNullRow(planning, operand))
                .findFirst();
    }

    /** Returns whether a table may have a match where the side as a whole has none. */
    private boolean hidesMatches() {
        return required.size() > 1 || !conditions.isEmpty();
    }

    /** Returns whether any column can be computed after the join. */
    boolean hasKeys() {
        return keys.stream().allMatch(Optional::isPresent);
    }

    Relation.Tree joinedTo(Relation.Tree kept) {
        Relation.Tree tree = kept;
        for (Step step : steps) {
            Relation.Leaf table = hidesMatches()
                            && step.table() instanceof Relation.Scan(TableScanNode scan, Relation.Matches matches)
                            && matches == Relation.Matches.ANY
                    ? new Relation.Scan(scan, Relation.Matches.ONE)
                    : step.table();
            tree = new Relation.LeftJoin(tree, Relation.of(table, step.filters()), step.on());
        }
        return tree;
    }

    /** Returns one of the side's columns as it is after the join. */
    Expression after(Expression column) {
        if (!hidesMatches() && Expressions.isNullOnNullRow(planning, column)) {
            return column;
        }
        RefusedException.unless(hasKeys(), "the optional side of an outer join on no key computes a column, or joins");
        Stream<Expression> matched =
                keys.stream().map(key -> IrExpressions.not(planning.metadata(), new IsNull(key.orElseThrow())));
        return IrExpressions.ifExpression(
                IrUtils.and(Stream.concat(matched, conditions.stream()).toList()), column);
    }
}
