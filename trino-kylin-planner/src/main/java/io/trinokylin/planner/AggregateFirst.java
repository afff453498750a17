package io.trinokylin.planner;

import static java.util.Comparator.comparingLong;

import io.trino.sql.planner.plan.PlanNode;
import io.trino.sql.planner.plan.UnionNode;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Moves the first stage of one aggregation down its plan, through joins, unions and subqueries, until a connector
 * answers it.
 */
final class AggregateFirst {
    /** Each level of a plan multiplies the ways to cut it. */
    private static final int MOST_CUTS = 200;

    private final Planning planning;
    private final UnaryOperator<PlanNode> rewrite;
    private int cuts;

    /** Creates the search. The rewrite is applied to the parts of the plan that are not aggregated. */
    AggregateFirst(Planning planning, UnaryOperator<PlanNode> rewrite) {
        this.planning = planning;
        this.rewrite = rewrite;
    }

    /**
     * Returns a stage's rows over a relation that the connector does not take whole.
     *
     * @param usesAllRows false if a later join may drop rows
     */
    Partial.Rows split(Relation relation, Partial partial, boolean usesAllRows) {
        if (relation.tree() instanceof Relation.Foreign(UnionNode union)) {
            return new UnionBranches(planning, union, relation.filters(), partial)
                    .split((branch, stage) -> answer(branch, stage, usesAllRows), (branch, stage) -> {
                        RefusedException.unless(
                                usesAllRows || !stage.mayFail(planning),
                                "an expression may fail on rows that a join drops");
                        return rewrite.apply(branch);
                    });
        }
        List<Cut> ways = relation.tree() instanceof Relation.Foreign(PlanNode operator)
                ? List.of(new OperatorCuts(planning, relation.filters(), rewrite).below(operator))
                : new JoinCuts(planning, relation, rewrite).all();
        return RefusedException.firstOf(ways.stream()
                .sorted(comparingLong(cut -> cut.statesAbove(partial)))
                .map(cut -> () -> {
                    RefusedException.unless(cuts++ < MOST_CUTS, "it has too many joins to try");
                    return cut.apply(planning, partial, stage -> answer(cut.inner(), stage, false));
                }));
    }

    private Partial.Rows answer(Relation relation, Partial partial, boolean usesAllRows) {
        if (!(relation.tree() instanceof Relation.Foreign(PlanNode subquery))) {
            return new OfferPart(planning, relation, partial).wholeOrPart(usesAllRows);
        }
        RefusedException.unless(planning.readsFacts(subquery), RefusedException.NO_FACTS);
        return RefusedException.attempt(() -> {
                    Relation tables =
                            new Flattener(planning, false).flatten(subquery).filter(relation.filters());
                    return new OfferPart(planning, tables, partial.map(tables::inline)).wholeOrPart(usesAllRows);
                })
                .orElseGet(() -> {
                    Relation parts =
                            new Flattener(planning, true).flatten(subquery).filter(relation.filters());
                    return split(parts, partial.map(parts::inline), usesAllRows);
                });
    }
}
