package io.trinokylin.planner;

import static io.trino.spi.type.BigintType.BIGINT;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.trino.spi.function.OperatorType;
import io.trino.sql.ir.Coalesce;
import io.trino.sql.ir.Constant;
import io.trino.sql.ir.Expression;
import io.trino.sql.ir.IrExpressions;
import io.trino.sql.ir.Reference;
import io.trino.sql.planner.ExpressionSymbolInliner;
import io.trino.sql.planner.NodeAndMappings;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.plan.JoinType;
import io.trino.sql.planner.plan.PlanNode;
import io.trino.sql.planner.plan.UnionNode;
import io.trino.sql.planner.plan.UnnestNode;
import io.trinokylin.offer.Functions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Moves a first stage into each branch of a union. A branch that no cube answers is aggregated as usual.
 *
 * <pre>
 * Aggregation, partial        Union
 *   Union                =>     Aggregation, partial, of a
 *     a, b                      Aggregation, partial, of b
 * </pre>
 *
 * @param filters those above the union
 */
record UnionBranches(Planning planning, UnionNode union, List<Expression> filters, Partial partial) {
    /**
     * Returns the stage's rows.
     *
     * @param answer gives those of a branch, or refuses
     * @param source gives the plan of a branch that is refused, or refuses too
     */
    Partial.Rows split(
            BiFunction<Relation, Partial, Partial.Rows> answer, BiFunction<PlanNode, Partial, PlanNode> source) {
        List<Supplier<NodeAndMappings>> branches = new ArrayList<>();
        List<RefusedException> refusals = new ArrayList<>();
        boolean answered = false;
        for (int index = 0; index < union.getSources().size(); index++) {
            PlanNode node = union.getSources().get(index);
            Map<Symbol, Reference> inputs = union.sourceSymbolMap(index);
            UnaryOperator<Expression> inBranch =
                    expression -> ExpressionSymbolInliner.inlineSymbols(inputs, expression);
            Relation rows = Relation.of(
                    new Relation.Foreign(node), filters.stream().map(inBranch).toList());
            Partial stage = partial.map(inBranch).withNewSymbols(planning);
            Optional<Partial.Rows> fromCube = RefusedException.attempt(() -> answer.apply(rows, stage), refusals::add);
            answered |= fromCube.isPresent();
            branches.add(() -> fromCube.map(found -> withValues(found, stage))
                    .orElseGet(() -> asUsual(source.apply(node, stage), rows, stage)));
        }
        if (!answered) {
            throw Iterables.getFirst(refusals, new RefusedException("none of its branches has an answer"));
        }
        return new Partial.Rows(
                new Plans(planning)
                        .union(
                                partial.outputs(),
                                branches.stream().map(Supplier::get).toList()),
                Map.of());
    }

    private NodeAndMappings asUsual(PlanNode branch, Relation rows, Partial stage) {
        Plans plans = new Plans(planning);
        AggregationRequest request = stage.over(rows, stage.values().keySet());
        return plans.branch(
                plans.aggregate(plans.filter(branch, rows.filters()), request.keys(), request.aggregates()),
                stage.outputs(),
                Plans.identities(request.outputs()));
    }

    /**
     * Two cubes number the same text differently, so a branch's bitmaps are turned back into their values, one in each
     * row. The first of those rows keeps the other states.
     */
    private NodeAndMappings withValues(Partial.Rows found, Partial stage) {
        Set<Symbol> bitmaps = found.dictionaries().keySet();
        if (bitmaps.isEmpty()) {
            return new NodeAndMappings(found.plan(), stage.outputs());
        }
        Plans plans = new Plans(planning);
        Map<Symbol, Expression> arrays = new LinkedHashMap<>();
        List<UnnestNode.Mapping> mappings = new ArrayList<>();
        for (Symbol bitmap : bitmaps) {
            Expression numbers = planning.call(Functions.SKETCH_VALUES, bitmap.toSymbolReference());
            Symbol array = planning.symbols().newSymbol(numbers);
            arrays.put(array, numbers);
            mappings.add(
                    new UnnestNode.Mapping(array, List.of(planning.symbols().newSymbol("number", BIGINT))));
        }
        Symbol position = planning.symbols().newSymbol("position", BIGINT);
        List<Symbol> others = stage.outputs().stream()
                .filter(output -> !bitmaps.contains(output))
                .toList();
        PlanNode rows = new UnnestNode(
                planning.ids().getNextId(),
                plans.extend(found.plan(), arrays),
                others,
                mappings,
                Optional.of(position),
                JoinType.LEFT);

        Map<Symbol, Expression> outputs = new HashMap<>(Plans.identities(others));
        Map<Symbol, Expression> once = new LinkedHashMap<>();
        Expression repeated =
                planning.operator(OperatorType.LESS_THAN, new Constant(BIGINT, 1L), position.toSymbolReference());
        Maps.filterKeys(stage.states(), others::contains).forEach((state, call) -> {
            Symbol kept = planning.symbols().newSymbol(state);
            once.put(
                    kept,
                    IrExpressions.ifExpression(
                            repeated,
                            new Constant(state.type(), call.name().equals("count") ? Long.valueOf(0) : null),
                            state.toSymbolReference()));
            outputs.put(state, kept.toSymbolReference());
        });
        rows = plans.extend(rows, once);
        Iterator<UnnestNode.Mapping> numbers = mappings.iterator();
        for (Symbol bitmap : bitmaps) {
            DictionaryJoin join = new DictionaryJoin(
                    planning, requireNonNull(found.dictionaries().get(bitmap)).get());
            Symbol values = requireNonNull(stage.values().get(bitmap));
            rows = join.byNumber(rows, numbers.next().getOutputs().getFirst().toSymbolReference());
            outputs.put(values, new Coalesce(join.value(values.type()), values.toSymbolReference()));
        }
        return plans.branch(rows, stage.outputs(), outputs);
    }
}
