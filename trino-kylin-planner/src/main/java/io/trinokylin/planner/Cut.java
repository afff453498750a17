package io.trinokylin.planner;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.airlift.slice.Slice;
import io.trino.sql.ir.Booleans;
import io.trino.sql.ir.Constant;
import io.trino.sql.ir.Expression;
import io.trino.sql.ir.IrExpressions;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.plan.PlanNode;
import io.trino.sql.planner.plan.TableScanNode;
import io.trinokylin.planner.AggregationRequest.Aggregate;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * A place below a join, or below another operator that treats equal rows alike, to which a first stage can move.
 *
 * <pre>
 * Aggregation, partial        Project, of each joined row's states
 *   Join                 =>     Join
 *     inner                       Aggregation, partial, also by what the join needs
 *     other                         inner
 *                                 other
 * </pre>
 *
 * @param optional whether a join may make up rows of NULLs in the place of the inner ones
 */
record Cut(Relation inner, boolean optional, Above above) {
    /** The symbols that are aggregated away. */
    record Side(Set<Symbol> symbols, boolean optional) {}

    /** What stays above the cut. */
    interface Above {
        /** Registers the keys that it needs, and returns how to build it on the aggregated rows. */
        UnaryOperator<PlanNode> prepare(ComputedKeys keys);
    }

    private Side side() {
        return new Side(Relation.symbols(inner.tree()), optional);
    }

    /** Returns how many states read something above the cut. The fewer, the likelier that the facts are below it. */
    long statesAbove(Partial partial) {
        Set<Symbol> below = side().symbols();
        return partial.states().values().stream()
                .filter(call -> !call.arguments().stream().allMatch(argument -> Expressions.readsOnly(argument, below)))
                .count();
    }

    /**
     * Returns a stage's rows, with either the expressions that are needed above or only their columns as keys. An
     * expression may fail on a row that a later join drops, and the connector then refuses it.
     *
     * @param answer gives the rows of a stage over {@link #inner}, or refuses
     */
    Partial.Rows apply(Planning planning, Partial partial, Function<Partial, Partial.Rows> answer) {
        ComputedKeys computed = new ComputedKeys(planning, side(), true);
        try {
            return apply(planning, partial, answer, computed);
        } catch (RefusedException refusal) {
            if (!computed.computedAny()) {
                throw refusal;
            }
            return apply(planning, partial, answer, new ComputedKeys(planning, side(), false));
        }
    }

    private Partial.Rows apply(
            Planning planning, Partial partial, Function<Partial, Partial.Rows> answer, ComputedKeys keys) {
        UnaryOperator<PlanNode> rejoin = above.prepare(keys);
        JoinedStates joined = new JoinedStates(planning, side(), keys);
        Map<Symbol, Expression> groups =
                new LinkedHashMap<>(Maps.transformValues(partial.keys(), keys::rewriteCompared));
        Map<Symbol, Expression> states = new LinkedHashMap<>();
        Map<Symbol, Aggregate> sketches = new LinkedHashMap<>();
        partial.states().forEach((symbol, call) -> {
            Optional<Expression> state = joined.state(call);
            Symbol values = partial.values().get(symbol);
            if (values != null) {
                groups.put(values, joined.values(call));
            }
            if (state.isPresent() || values != null) {
                states.put(symbol, state.orElse(IrExpressions.constantNull(symbol.type())));
            } else {
                RefusedException.unless(
                        ignoresRepeats(call), "a percentile or a variance reads a table that is joined afterwards");
                sketches.put(symbol, call.map(keys::rewrite));
            }
        });

        // An aggregation without keys gives one row even for no input, and the join would count it.
        Map<Symbol, Expression> keysBelow = keys.keys().isEmpty()
                ? Map.of(planning.symbols().newSymbol(Booleans.TRUE), Booleans.TRUE)
                : keys.keys();
        Partial.Rows below = answer.apply(new Partial(keysBelow, joined.below(), joined.valuesBelow()));
        Map<Symbol, Supplier<TableScanNode>> dictionaries = new HashMap<>();
        partial.values()
                .keySet()
                .forEach(symbol -> joined.source(requireNonNull(partial.states().get(symbol)))
                        .map(below.dictionaries()::get)
                        .ifPresent(dictionary -> dictionaries.put(symbol, dictionary)));

        Plans plans = new Plans(planning);
        PlanNode rows = rejoin.apply(below.plan());
        if (sketches.isEmpty()) {
            groups.putAll(states);
            return new Partial.Rows(plans.project(rows, groups), dictionaries);
        }
        states.forEach((symbol, state) -> sketches.put(
                symbol, Partial.merge(planning, requireNonNull(partial.states().get(symbol)), state)));
        return new Partial.Rows(plans.aggregate(rows, groups, sketches), dictionaries);
    }

    private static boolean ignoresRepeats(Aggregate sketch) {
        return sketch.arguments().get(1) instanceof Constant name
                && name.value() instanceof Slice text
                && Set.of("count", "approx_distinct").contains(text.toStringUtf8());
    }
}
