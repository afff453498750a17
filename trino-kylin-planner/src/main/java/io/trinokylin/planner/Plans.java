package io.trinokylin.planner;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import io.trino.sql.ir.Expression;
import io.trino.sql.ir.IrExpressions;
import io.trino.sql.ir.IrUtils;
import io.trino.sql.planner.NodeAndMappings;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.plan.AggregationNode;
import io.trino.sql.planner.plan.Assignments;
import io.trino.sql.planner.plan.FilterNode;
import io.trino.sql.planner.plan.JoinNode;
import io.trino.sql.planner.plan.JoinType;
import io.trino.sql.planner.plan.PlanNode;
import io.trino.sql.planner.plan.ProjectNode;
import io.trino.sql.planner.plan.UnionNode;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Builds plan nodes for what the engine is to run. */
record Plans(Planning planning) {
    PlanNode project(PlanNode source, Map<Symbol, Expression> assignments) {
        return new ProjectNode(
                planning.ids().getNextId(),
                source,
                Assignments.builder().putAll(assignments).build());
    }

    PlanNode filter(PlanNode source, List<Expression> conditions) {
        return conditions.isEmpty()
                ? source
                : new FilterNode(planning.ids().getNextId(), source, IrUtils.and(conditions));
    }

    PlanNode join(JoinType type, PlanNode left, PlanNode right, List<Expression> on) {
        return new JoinNode(
                planning.ids().getNextId(),
                type,
                left,
                right,
                List.of(),
                left.getOutputSymbols(),
                right.getOutputSymbols(),
                false,
                on.isEmpty() ? Optional.empty() : Optional.of(IrUtils.and(on)),
                Optional.empty(),
                Optional.empty(),
                Map.of(),
                Optional.empty());
    }

    /** Each branch gives the outputs in order. */
    PlanNode union(List<Symbol> outputs, List<NodeAndMappings> branches) {
        if (branches.size() == 1) {
            List<Symbol> fields = branches.getFirst().getFields();
            return project(
                    branches.getFirst().getNode(),
                    Maps.toMap(
                            outputs,
                            output -> fields.get(outputs.indexOf(output)).toSymbolReference()));
        }
        ImmutableListMultimap.Builder<Symbol, Symbol> inputs = ImmutableListMultimap.builder();
        branches.forEach(branch -> Streams.forEachPair(outputs.stream(), branch.getFields().stream(), inputs::put));
        return new UnionNode(
                planning.ids().getNextId(),
                Lists.transform(branches, NodeAndMappings::getNode),
                inputs.build(),
                outputs);
    }

    /** Returns a branch of a union, given each output's expression over some rows. One that has none is NULL. */
    NodeAndMappings branch(PlanNode rows, List<Symbol> outputs, Map<Symbol, Expression> values) {
        Map<Symbol, Expression> fields = new LinkedHashMap<>();
        outputs.forEach(output -> fields.put(
                planning.symbols().newSymbol(output),
                values.getOrDefault(output, IrExpressions.constantNull(output.type()))));
        return new NodeAndMappings(project(rows, fields), List.copyOf(fields.keySet()));
    }

    /** Returns some rows with further columns. */
    PlanNode extend(PlanNode rows, Map<Symbol, Expression> more) {
        return project(
                rows,
                ImmutableMap.<Symbol, Expression>builder()
                        .putAll(identities(rows.getOutputSymbols()))
                        .putAll(more)
                        .buildKeepingLast());
    }

    static Map<Symbol, Expression> identities(Collection<Symbol> symbols) {
        return Maps.toMap(symbols, Symbol::toSymbolReference);
    }

    /** Returns a relation's rows, given what to put in place of each of its scans and foreign parts. */
    PlanNode rows(Relation relation, UnaryOperator<PlanNode> leaves) {
        return filter(rows(relation.tree(), leaves), relation.filters());
    }

    private PlanNode rows(Relation.Tree tree, UnaryOperator<PlanNode> leaves) {
        return switch (tree) {
            case Relation.Leaf leaf -> leaves.apply(leaf.node());
            case Relation.FullJoin join ->
                join(JoinType.FULL, rows(join.left(), leaves), rows(join.right(), leaves), join.on());
            case Relation.Product product ->
                join(JoinType.INNER, rows(product.left(), leaves), rows(product.right(), leaves), List.of());
            case Relation.LeftJoin join ->
                join(JoinType.LEFT, rows(join.left(), leaves), rows(join.right(), leaves), join.on());
        };
    }

    AggregationNode aggregate(
            PlanNode source, Map<Symbol, Expression> keys, Map<Symbol, AggregationRequest.Aggregate> aggregates) {
        Map<Symbol, Expression> inputs = new LinkedHashMap<>(keys);
        Function<Expression, Symbol> input = expression -> {
            Symbol symbol = planning.symbols().newSymbol(expression);
            inputs.put(symbol, expression);
            return symbol;
        };
        Map<Symbol, AggregationNode.Aggregation> calls = new LinkedHashMap<>();
        aggregates.forEach((symbol, call) -> calls.put(
                symbol,
                new AggregationNode.Aggregation(
                        call.function(),
                        call.arguments().stream()
                                .<Expression>map(
                                        argument -> input.apply(argument).toSymbolReference())
                                .toList(),
                        call.distinct(),
                        Optional.empty(),
                        Optional.empty(),
                        call.filter().map(input))));
        return AggregationNode.singleAggregation(
                planning.ids().getNextId(),
                project(source, inputs),
                calls,
                AggregationNode.singleGroupingSet(keys.keySet()));
    }
}
