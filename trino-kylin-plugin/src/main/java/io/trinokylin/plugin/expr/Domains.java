package io.trinokylin.plugin.expr;

import static io.trino.spi.expression.StandardFunctions.EQUAL_OPERATOR_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.LESS_THAN_OPERATOR_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.LESS_THAN_OR_EQUAL_OPERATOR_FUNCTION_NAME;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.RealType.REAL;

import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.SortedRangeSet;
import io.trino.spi.type.Type;
import io.trinokylin.plugin.vector.Comparisons;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Compares domains as sets of values. Trino compares their ranges, and so finds integers between 3 and 4. */
public final class Domains {
    private Domains() {}

    /** Returns whether every value of one domain is in another. */
    public static boolean contains(Domain outer, Domain inner) {
        if (outer.contains(inner)) {
            return true;
        }
        if (!(inner.getValues() instanceof SortedRangeSet)
                || inner.getType().getJavaType() == double.class
                || inner.getType().equals(REAL)) {
            return false;
        }
        Domain rest = inner.subtract(outer);
        return !rest.isNullAllowed()
                && rest.getValues().getRanges().getOrderedRanges().stream().allMatch(Domains::isEmpty);
    }

    private static boolean isEmpty(Range range) {
        Type type = range.getType();
        if (type.equals(BOOLEAN)) {
            return Stream.of(false, true).noneMatch(value -> range.contains(Range.equal(type, value)));
        }
        if (!Comparisons.sortsAsLong(type) || range.isLowInclusive() || range.isHighInclusive()) {
            return false;
        }
        Optional<Object> first = range.isLowUnbounded()
                ? type.getRange().map(Type.Range::getMin)
                : type.getNextValue(range.getLowBoundedValue());
        return first.map(value -> !range.contains(Range.equal(type, value))).orElse(!range.isLowUnbounded());
    }

    /** Returns a predicate that is true where a value is in a domain, if the domain is made of ranges. */
    public static Optional<Expr> predicate(Expr value, Domain domain) {
        if (!(domain.getValues() instanceof SortedRangeSet)) {
            return Optional.empty();
        }
        Stream<Expr> ranges =
                domain.getValues().getRanges().getOrderedRanges().stream().map(range -> predicate(value, range));
        return Optional.of(Exprs.or(
                Stream.concat(ranges, Stream.of(Exprs.isNull(value)).filter(_ -> domain.isNullAllowed()))
                        .toList()));
    }

    private static Expr predicate(Expr value, Range range) {
        Function<Object, Expr> constant = bound -> Expr.Literal.of(range.getType(), bound);
        if (range.isAll()) {
            return Exprs.not(Exprs.isNull(value));
        }
        if (range.isSingleValue()) {
            return Exprs.call(EQUAL_OPERATOR_FUNCTION_NAME, BOOLEAN, value, constant.apply(range.getSingleValue()));
        }
        return Exprs.and(Stream.concat(
                        range
                                .getLowValue()
                                .map(low -> below(constant.apply(low), value, range.isLowInclusive()))
                                .stream(),
                        range
                                .getHighValue()
                                .map(high -> below(value, constant.apply(high), range.isHighInclusive()))
                                .stream())
                .toList());
    }

    private static Expr below(Expr low, Expr high, boolean orEqual) {
        return Exprs.call(
                orEqual ? LESS_THAN_OR_EQUAL_OPERATOR_FUNCTION_NAME : LESS_THAN_OPERATOR_FUNCTION_NAME,
                BOOLEAN,
                low,
                high);
    }
}
