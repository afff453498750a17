package io.trinokylin.plugin.expr;

import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.DateType.DATE;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.RealType.REAL;

import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import io.trinokylin.plugin.vector.Types;
import io.trinokylin.plugin.vector.Vector;
import java.util.List;
import java.util.Set;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tells the expressions that have a value for every row from those that may fail. */
public final class Failures {
    private static final Set<String> NEVER_FAIL = Set.of(
            "$and",
            "$or",
            "$not",
            "$is_null",
            "$coalesce",
            "$case",
            "$field",
            "$array",
            "not",
            "lower",
            "upper",
            "length",
            "trim",
            "ltrim",
            "rtrim",
            "substr",
            "substring",
            "starts_with",
            "strpos",
            "cardinality");

    /** These fail only for arrays and rows that hold NULLs. */
    private static final Set<String> COMPARISONS = Set.of(
            "$equal",
            "$not_equal",
            "$less_than",
            "$less_than_or_equal",
            "$greater_than",
            "$greater_than_or_equal",
            "$identical",
            "$nullif",
            "$between",
            "$in");

    private static final Set<String> DATE_FIELDS =
            Set.of("year", "quarter", "month", "week", "day", "day_of_week", "day_of_year", "year_of_week");

    private Failures() {}

    /**
     * Returns the largest parts of an expression that may fail. A part under a CASE is given with it, since the CASE
     * may guard it.
     */
    public static Stream<Expr> fallibleParts(Expr expression) {
        if (!(expression instanceof Expr.Apply apply)) {
            return Stream.empty();
        }
        if (!neverFails(apply)) {
            return Stream.of(apply);
        }
        List<Expr> parts =
                apply.arguments().stream().flatMap(Failures::fallibleParts).toList();
        return !parts.isEmpty() && apply.calls(Exprs.CASE) ? Stream.of(apply) : parts.stream();
    }

    public static boolean mayFail(Expr expression) {
        return fallibleParts(expression).findAny().isPresent();
    }

    private static boolean neverFails(Expr.Apply apply) {
        if (apply.arguments().isEmpty()) {
            return false;
        }
        Type first = apply.argument(0).type();
        return switch (apply.function()) {
            case "$cast" ->
                Types.widens(first, apply.type())
                        || (apply.type().equals(DOUBLE) && (Types.isInteger(first) || first.equals(REAL)))
                        || fitsByTypes(apply);
            case "$add", "$subtract", "$multiply" -> TypeUtils.typeHasNaN(apply.type()) || fitsByTypes(apply);
            default ->
                NEVER_FAIL.contains(apply.function())
                        || (COMPARISONS.contains(apply.function())
                                && first.getTypeParameters().isEmpty())
                        || (DATE_FIELDS.contains(apply.function()) && first.equals(DATE));
        };
    }

    private static boolean fitsByTypes(Expr.Apply apply) {
        return Types.isExact(apply.type()) && fits(apply, _ -> Double.POSITIVE_INFINITY);
    }

    /**
     * Returns whether a cast or an operation on numbers gives a finite value of its type, whatever its operands do.
     *
     * @param known bounds the absolute value of an expression, or is infinite
     */
    public static boolean fits(Expr.Apply apply, ToDoubleFunction<Expr> known) {
        return unbounded(apply, known) < magnitudeOf(apply.type());
    }

    /** Returns a bound on the absolute value of a number, given those that are known of it or of its parts. */
    public static double magnitude(Expr expression, ToDoubleFunction<Expr> known) {
        double bound = switch (expression) {
            case Expr.Field _ -> Double.POSITIVE_INFINITY;
            case Expr.Literal literal when literal.value().isNull() -> 0;
            case Expr.Literal literal ->
                Types.isNumber(literal.type())
                        ? Math.abs(new Vector(literal.type(), literal.value().asBlock()).doubles()[0])
                        : Double.POSITIVE_INFINITY;
            case Expr.Apply apply -> unbounded(apply, known);
        };
        return Math.min(Math.min(bound, known.applyAsDouble(expression)), magnitudeOf(expression.type()));
    }

    /** The bound that the operands give, whether or not the result's type can hold it. It allows for rounding. */
    private static double unbounded(Expr.Apply apply, ToDoubleFunction<Expr> known) {
        IntToDoubleFunction operand = index -> magnitude(apply.argument(index), known);
        int count = apply.arguments().size();
        return switch (apply.function()) {
                    case "$cast", "$negate" -> operand.applyAsDouble(0) + 1;
                    case "$add", "$subtract" -> operand.applyAsDouble(0) + operand.applyAsDouble(1) + 1;
                    case "$multiply" -> (operand.applyAsDouble(0) + 1) * (operand.applyAsDouble(1) + 1);
                    case "$divide" ->
                        apply.argument(1) instanceof Expr.Literal
                                ? (operand.applyAsDouble(0) + 1) / operand.applyAsDouble(1) + 1
                                : Double.POSITIVE_INFINITY;
                    case "$case" ->
                        IntStream.range(0, count)
                                .filter(index -> index % 2 == 1 || index == count - 1)
                                .mapToDouble(operand)
                                .max()
                                .orElseThrow();
                    case "$coalesce" ->
                        IntStream.range(0, count).mapToDouble(operand).max().orElseThrow();
                    default -> Double.POSITIVE_INFINITY;
                }
                * (1 + 0x1p-50);
    }

    /** Returns the absolute value at which a type of integers or decimals overflows. */
    public static double magnitudeOf(Type type) {
        if (type instanceof DecimalType decimal) {
            return Math.pow(10, decimal.getPrecision() - decimal.getScale());
        }
        if (type.equals(BOOLEAN)) {
            return 1;
        }
        return Types.isInteger(type)
                ? -(double) (long) type.getRange().orElseThrow().getMin()
                : Double.POSITIVE_INFINITY;
    }
}
