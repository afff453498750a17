package io.trinokylin.plugin.match;

import static io.trino.spi.expression.StandardFunctions.ADD_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.CAST_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.COALESCE_FUNCTION_NAME;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.RealType.REAL;
import static java.util.Comparator.comparingInt;

import com.google.common.collect.Lists;
import io.trino.spi.type.Type;
import io.trinokylin.offer.Functions;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.expr.Expr.Apply;
import io.trinokylin.plugin.expr.Expr.Literal;
import io.trinokylin.plugin.expr.Exprs;
import io.trinokylin.plugin.expr.Failures;
import io.trinokylin.plugin.read.Scaling;
import io.trinokylin.plugin.scan.Arithmetic;
import io.trinokylin.plugin.vector.Types;
import io.trinokylin.store.measure.StateKind;
import io.trinokylin.store.model.State;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Works out the ways to fill one slot: to get the state of an expression over some rows from stored states and
 * dimensions.
 *
 * @param states those that may fill it
 * @param takesValues whether values that are computed from dimensions may
 */
record SlotMatcher(Routes routes, StateKind kind, int size, List<State> states, boolean takesValues) {
    private static final Expr MINUS_ONE = Literal.of(BIGINT, -1L);

    /**
     * What is asked for, beside an expression.
     *
     * @param scaling present once the expression is only an operand of what is summed
     * @param floating whether that sum is of doubles
     */
    private record Scope(RowSelection rows, Optional<Scaling<Expr>> scaling, boolean floating) {
        Scope and(RowTest test) {
            return new Scope(rows.and(test), scaling, floating);
        }

        Scope scaled(UnaryOperator<Scaling<Expr>> step) {
            return new Scope(rows, Optional.of(step.apply(scaling.orElseGet(Scaling::none))), floating);
        }
    }

    /** Returns the ways to count some rows. */
    static Inputs count(RowSelection rows) {
        return once(Optional.empty(), new Scope(rows, Optional.empty(), false));
    }

    Inputs of(Expr argument, RowSelection rows) {
        return inputs(
                argument, new Scope(rows, Optional.empty(), argument.type().equals(DOUBLE)));
    }

    private Inputs inputs(Expr argument, Scope scope) {
        Expr bare = MeasureMatcher.bare(kind, argument);
        if (Exprs.isNullLiteral(bare)) {
            return Inputs.NOTHING;
        }
        Inputs ways = stored(argument, bare, scope);
        // A dimension's distinct values are counted exactly, and never by a sketch.
        if (kind != StateKind.HLL && takesValues && routes.isRouted(argument)) {
            ways = ways.or(once(Optional.of(argument), scope));
        }
        ways = ways.or(
                switch (bare) {
                    case Apply choice
                    when choice.calls(Exprs.CASE) -> branches(choice.arguments(), argument.type(), scope);
                    case Apply first
                    when first.calls(COALESCE_FUNCTION_NAME) ->
                        branches(
                                Stream.concat(
                                                first.arguments().stream()
                                                        .limit(first.arguments().size() - 1)
                                                        .flatMap(operand ->
                                                                Stream.of(Exprs.not(Exprs.isNull(operand)), operand)),
                                                Stream.of(first.arguments().getLast()))
                                        .toList(),
                                argument.type(),
                                scope);
                    case Apply operation when kind == StateKind.SUM -> terms(operation, scope);
                    case Apply function
                    when kind == StateKind.MIN || kind == StateKind.MAX ->
                        new Extremes(routes, scope.rows()).of(function, kind == StateKind.MAX);
                    case Expr.Field column -> otherSideOfKey(column, scope);
                    default -> Inputs.NONE;
                });
        return kind == StateKind.COUNT ? ways.or(count(scope.rows().and(RowTest.notNull(bare)))) : ways;
    }

    /** Returns the states of an expression, and those of it under one of the tests. */
    private Inputs stored(Expr argument, Expr bare, Scope scope) {
        Stream<Inputs> filtered = scope.rows().tests().stream()
                .flatMap(test -> test
                        .spelling()
                        .map(predicate -> stored(
                                List.of(Exprs.when(predicate, bare)),
                                bare,
                                new Scope(scope.rows().replace(test, List.of()), scope.scaling(), scope.floating())))
                        .stream());
        Inputs plain = stored(List.of(argument, bare), bare, scope);
        return states.stream().anyMatch(SlotMatcher::isFiltered) ? plain.or(Inputs.any(filtered)) : plain;
    }

    private static boolean isFiltered(State state) {
        return state.arguments().stream()
                .anyMatch(argument -> argument.tree().text().equals(Functions.CASE));
    }

    private Inputs stored(List<Expr> spellings, Expr bare, Scope scope) {
        return Inputs.any(states.stream()
                .filter(state ->
                        (state.kind() == kind || (kind == StateKind.DIGEST && state.kind() == StateKind.QUANTILES))
                                && state.size() >= size
                                && state.arguments().size() == 1
                                && spellings.stream()
                                        .anyMatch(spelling -> routes.matches(
                                                spelling, state.arguments().getFirst())))
                .sorted(comparingInt(State::size).reversed())
                .map(State::stored)
                .map(state -> ofAllValues(
                        bare,
                        scope.rows(),
                        mask -> new Inputs.Input(state, false, Optional.empty(), mask, scope.scaling()))));
    }

    /**
     * Reads something that stands for all the rows on which an expression is not NULL, so no other test may be open.
     */
    static Inputs ofAllValues(Expr expression, RowSelection rows, Function<Optional<Expr>, Inputs.Input> input) {
        return rows.read((mask, open) -> {
            if (open.stream().anyMatch(test -> test.holds() && test.testsOperandOf(expression))) {
                return Inputs.NOTHING;
            }
            return open.stream().allMatch(test -> test.testsOperandOf(expression))
                    ? Inputs.of(input.apply(mask))
                    : Inputs.NONE;
        });
    }

    /** Takes a value once for each selected row or, given none, counts them. */
    private static Inputs once(Optional<Expr> value, Scope scope) {
        return scope.rows().read((mask, open) -> switch (open.size()) {
            case 0 -> Inputs.of(new Inputs.Input(State.ROWS.stored(), false, value, mask, scope.scaling()));
            case 1 ->
                Inputs.any(scope.rows().routes().counters(open.getFirst()).stream()
                        .map(counter -> Inputs.of(new Inputs.Input(
                                counter.state(),
                                counter.complement(),
                                Optional.of(value.orElse(Exprs.TRUE)),
                                mask,
                                scope.scaling()))));
            default -> Inputs.NONE;
        });
    }

    /** Takes each result of a CASE from the rows that have it. */
    private Inputs branches(List<Expr> parts, Type type, Scope scope) {
        List<Inputs> branches = new ArrayList<>();
        Scope rest = scope;
        for (List<Expr> branch : Lists.partition(parts, 2)) {
            Optional<RowTest> test = branch.size() == 2 ? Optional.of(RowTest.of(branch.getFirst())) : Optional.empty();
            Scope taken = isZeroForNull(parts, branch.getLast())
                    ? scope
                    : test.map(rest::and).orElse(rest);
            branches.add(inputs(Exprs.cast(branch.getLast(), type), taken));
            rest = test.map(RowTest::negate).map(rest::and).orElse(rest);
        }
        return Inputs.all(branches);
    }

    /** The zero of {@code sum(coalesce(x, 0))} only keeps the sum from being NULL, so every row may add it. */
    private boolean isZeroForNull(List<Expr> parts, Expr result) {
        if (kind != StateKind.SUM
                || parts.size() != 3
                || !(result instanceof Literal zero)
                || zero.value().isNull()
                || Failures.magnitude(zero, _ -> Double.POSITIVE_INFINITY) != 0) {
            return false;
        }
        RowTest test = RowTest.of(parts.getFirst());
        return test.nullTested().map(SlotMatcher::uncast).equals(Optional.of(uncast(parts.get(test.holds() ? 2 : 1))));
    }

    private static Expr uncast(Expr value) {
        return RowTest.strict(value)
                .filter(apply -> apply.calls(CAST_FUNCTION_NAME))
                .map(cast -> uncast(cast.argument(0)))
                .orElse(value);
    }

    /**
     * Takes the sum of an operation from those of its operands, where it neither rounds nor overflows. Doubles are only
     * scaled, since a sum of differences would lose digits.
     */
    private Inputs terms(Apply operation, Scope scope) {
        if (RowTest.strict(operation).isEmpty() || operation.type().equals(REAL)) {
            return Inputs.NONE;
        }
        Expr left = operation.argument(0);
        Expr right = operation.arguments().getLast();
        Inputs ways = switch (operation.function()) {
            case "$cast" ->
                operation.type().equals(DOUBLE)
                                || (Types.isExact(left.type())
                                        && Types.scale(left.type()) <= Types.scale(operation.type()))
                        ? inputs(left, scope.scaled(same -> same))
                        : Inputs.NONE;
            case "$negate" -> inputs(left, scope.scaled(by -> by.times(MINUS_ONE)));
            case "$divide" ->
                operation.type().equals(DOUBLE) && right instanceof Literal
                        ? inputs(left, scope.scaled(by -> by.over(right)))
                        : Inputs.NONE;
            case "$multiply" ->
                Arithmetic.isExact(operation)
                        ? multiple(left, right, scope).or(multiple(right, left, scope))
                        : Inputs.NONE;
            default ->
                scope.floating() || !Arithmetic.isExact(operation)
                        ? Inputs.NONE
                        : Inputs.all(List.of(
                                inputs(left, scope.and(RowTest.notNull(right)).scaled(same -> same)),
                                inputs(
                                        right,
                                        scope.and(RowTest.notNull(left))
                                                .scaled(by -> operation.calls(ADD_FUNCTION_NAME)
                                                        ? by
                                                        : by.times(MINUS_ONE)))));
        };
        boolean converts = operation.type().equals(DOUBLE) && operation.calls(CAST_FUNCTION_NAME);
        return converts ? ways : ways.where(segment -> routes.facts().fits(operation, segment));
    }

    private Inputs multiple(Expr summed, Expr factor, Scope scope) {
        return routes.isRouted(factor) ? inputs(summed, scope.scaled(by -> by.times(factor))) : Inputs.NONE;
    }

    /** A lookup's key is the foreign key, on the rows that found their match. */
    private Inputs otherSideOfKey(Expr.Field column, Scope scope) {
        return Inputs.any(
                routes.equalColumns(column).map(other -> stored(other, other, scope.and(RowTest.notNull(column)))));
    }
}
