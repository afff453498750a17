package io.trinokylin.plugin.buckets;

import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trinokylin.plugin.expr.Condition;
import io.trinokylin.plugin.vector.TimeValues;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Tells whether a condition on a {@link TimeTerm} keeps all of a bucket's rows, none of them, or perhaps some. */
public final class BucketFilter {
    enum Keeps {
        NONE,
        SOME,
        ALL
    }

    private final TimeTerm term;
    private final Domain domain;
    private final Optional<Comparator<Object>> order;
    private final List<Range> ranges;

    public BucketFilter(Condition condition, Evaluation evaluation) {
        this.term = new TimeTerm(condition.expression(), evaluation);
        this.domain = condition.domain();
        this.order = TimeValues.order(domain.getType());
        this.ranges = order.isPresent() ? domain.getValues().getRanges().getOrderedRanges() : List.of();
    }

    Keeps of(Bucket bucket) {
        Variation variation = term.over(bucket);
        if (variation instanceof Variation.Between between && !between.onlyByDay() && order.isPresent()) {
            boolean rises = order.get().compare(between.first(), between.last()) <= 0;
            return rises
                    ? between(between.first(), between.last(), order.get())
                    : between(between.last(), between.first(), order.get());
        }
        Object value = variation instanceof Variation.Constant ? term.at(bucket.min()) : Evaluation.FAILED;
        if (TimeTerm.failed(value)) {
            return Keeps.SOME;
        }
        if (value == null || value instanceof Double || order.isEmpty()) {
            return domain.includesNullableValue(value) ? Keeps.ALL : Keeps.NONE;
        }
        return between(value, value, order.get());
    }

    /** A domain's own operations would take microseconds for each bucket. */
    private Keeps between(Object low, Object high, Comparator<Object> comparator) {
        int first = 0;
        for (int end = ranges.size(); first < end; ) {
            int middle = (first + end) >>> 1;
            if (isAbove(low, ranges.get(middle), comparator)) {
                first = middle + 1;
            } else {
                end = middle;
            }
        }
        if (first == ranges.size() || isBelow(high, ranges.get(first), comparator)) {
            return Keeps.NONE;
        }
        return isBelow(low, ranges.get(first), comparator) || isAbove(high, ranges.get(first), comparator)
                ? Keeps.SOME
                : Keeps.ALL;
    }

    private static boolean isAbove(Object value, Range range, Comparator<Object> comparator) {
        return !range.isHighUnbounded()
                && comparator.compare(value, range.getHighBoundedValue()) >= (range.isHighInclusive() ? 1 : 0);
    }

    private static boolean isBelow(Object value, Range range, Comparator<Object> comparator) {
        return !range.isLowUnbounded()
                && comparator.compare(range.getLowBoundedValue(), value) >= (range.isLowInclusive() ? 1 : 0);
    }
}
