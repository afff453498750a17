package io.trinokylin.plugin.match;

import static io.trino.spi.expression.StandardFunctions.AND_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.IS_NULL_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.NOT_FUNCTION_NAME;
import static io.trino.spi.type.BooleanType.BOOLEAN;

import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.expr.Expr.Apply;
import io.trinokylin.plugin.expr.Exprs;
import io.trinokylin.plugin.vector.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Selects the source rows for which a predicate is true, or else all the others.
 *
 * @param predicate a test for NULL is always {@code $is_null}
 */
record RowTest(Expr predicate, boolean holds) {
    /** These are NULL exactly where an operand is. Casts are too, between numbers. */
    private static final Set<String> STRICT = Set.of("$add", "$subtract", "$multiply", "$divide", "$negate", "$cast");

    static RowTest of(Expr predicate) {
        if (predicate instanceof Apply not
                && not.calls(NOT_FUNCTION_NAME)
                && of(not.argument(0)).nullTested().isPresent()) {
            return of(not.argument(0)).negate();
        }
        return new RowTest(predicate, true);
    }

    static RowTest notNull(Expr value) {
        return new RowTest(Exprs.isNull(Exprs.unwiden(value)), false);
    }

    RowTest negate() {
        return new RowTest(predicate, !holds);
    }

    /** Returns the value, if this is a test for NULL. */
    Optional<Expr> nullTested() {
        return predicate instanceof Apply apply && apply.calls(IS_NULL_FUNCTION_NAME)
                ? Optional.of(apply.argument(0))
                : Optional.empty();
    }

    /** Returns a predicate that is true for the selected rows, if SQL has a plain one. */
    Optional<Expr> spelling() {
        return holds ? Optional.of(predicate) : nullTested().map(_ -> Exprs.not(predicate));
    }

    /** Returns whether this tests a value for NULL, without which an expression is NULL too. */
    boolean testsOperandOf(Expr expression) {
        return nullTested()
                        .filter(value -> Exprs.unwiden(value).equals(Exprs.unwiden(expression)))
                        .isPresent()
                || strict(expression).stream()
                        .flatMap(apply -> apply.arguments().stream())
                        .anyMatch(this::testsOperandOf);
    }

    /** Returns an operation on numbers that is NULL exactly where an operand is. */
    static Optional<Apply> strict(Expr expression) {
        return expression instanceof Apply apply
                        && STRICT.contains(apply.function())
                        && Types.isNumber(apply.type())
                        && apply.arguments().stream().allMatch(operand -> Types.isNumber(operand.type()))
                ? Optional.of(apply)
                : Optional.empty();
    }

    /**
     * Returns the selected rows as sets that do not overlap, each selected by simpler tests together. It is empty if
     * there are no simpler tests.
     */
    List<List<RowTest>> split() {
        if (predicate instanceof Apply and && and.calls(AND_FUNCTION_NAME)) {
            return split(and.arguments().stream().map(RowTest::of).toList(), holds);
        }
        return nullTested()
                .flatMap(RowTest::strict)
                .map(operation -> split(
                        operation.arguments().stream().map(RowTest::notNull).toList(), !holds))
                .orElse(List.of());
    }

    /** Returns the rows that pass all of some tests, or else the others, by the first test that they fail. */
    private static List<List<RowTest>> split(List<RowTest> tests, boolean passAll) {
        return passAll
                ? List.of(tests)
                : IntStream.range(0, tests.size())
                        .mapToObj(first -> Stream.concat(
                                        tests.stream().limit(first),
                                        Stream.of(tests.get(first).negate()))
                                .toList())
                        .toList();
    }

    /**
     * Returns a predicate for the rows that pass all the tests. It evaluates each only where those before it passed.
     */
    static Optional<Expr> mask(List<RowTest> tests) {
        if (tests.isEmpty() || (tests.size() == 1 && tests.getFirst().holds())) {
            return tests.stream().findFirst().map(RowTest::predicate);
        }
        List<Expr> branches = new ArrayList<>();
        for (RowTest test : tests) {
            branches.add(
                    test.holds()
                            ? Exprs.call(Exprs.CASE, BOOLEAN, test.predicate(), Exprs.FALSE, Exprs.TRUE)
                            : test.predicate());
            branches.add(Exprs.FALSE);
        }
        branches.add(Exprs.TRUE);
        return Optional.of(new Apply(Exprs.CASE.getName(), branches, BOOLEAN));
    }
}
