package io.trinokylin.plugin.match;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.type.DateType.DATE;

import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.CharType;
import io.trino.spi.type.LongTimestamp;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarcharType;
import io.trinokylin.plugin.vector.Types;
import io.trinokylin.store.model.TimeAxis;
import io.trinokylin.store.time.TimeRange;
import java.time.LocalDateTime;
import java.util.Optional;

/** The values that a model's partition column has in a stretch of time. */
public final class TimeDomains {
    private TimeDomains() {}

    /**
     * Returns a domain that holds the column's value for every row of a range or, given none, for every undated row.
     */
    public static Domain of(TimeAxis axis, Optional<TimeRange> range, Type type) {
        if (type instanceof CharType || (range.isEmpty() && axis.timeOfDay().isPresent())) {
            return Domain.all(type);
        }
        TimeRange bounds = range.orElse(TimeRange.ALL);
        // With a time of day, a day is shared by the ranges on either side of any moment in it, midnight too.
        ValueSet values = from(axis, axis.columnGrain().truncate(bounds.start()), true, type)
                .subtract(from(axis, bounds.end(), axis.timeOfDay().isEmpty(), type));
        return range.isPresent()
                ? Domain.create(closed(values), false)
                : Domain.create(values, false).complement();
    }

    /** Returns whether {@link #of} holds no value of a row outside the range. */
    public static boolean isExact(TimeAxis axis) {
        return axis.timeOfDay().isEmpty()
                && axis.expression().isEmpty()
                && !axis.column().type().startsWith("char");
    }

    /**
     * A domain does not know that no date lies between two days, so a range must end at its own last value to fit in a
     * BETWEEN.
     */
    private static ValueSet closed(ValueSet values) {
        Type type = values.getType();
        return values.getRanges().getOrderedRanges().stream()
                .filter(range -> !range.isHighInclusive())
                .findFirst()
                .flatMap(Range::getHighValue)
                .flatMap(type::getPreviousValue)
                .map(last -> values.intersect(ValueSet.ofRanges(Range.lessThanOrEqual(type, last))))
                .orElse(values);
    }

    /** Returns the values from that of a time on. */
    private static ValueSet from(TimeAxis axis, LocalDateTime time, boolean included, Type type) {
        Object value = value(axis, time, type);
        if (Types.isInteger(type)
                && Math.abs((long) value) > (long) type.getRange().orElseThrow().getMax()) {
            return (long) value < 0 ? ValueSet.all(type) : ValueSet.none(type);
        }
        return ValueSet.ofRanges(included ? Range.greaterThanOrEqual(type, value) : Range.greaterThan(type, value));
    }

    private static Object value(TimeAxis axis, LocalDateTime time, Type type) {
        if (type.equals(DATE)) {
            return time.toLocalDate().toEpochDay();
        }
        if (type instanceof TimestampType timestamp) {
            long micros = TimeRange.toMillis(time) * 1000;
            return timestamp.isShort() ? (Object) micros : new LongTimestamp(micros, 0);
        }
        String text = axis.format().format(time);
        return type instanceof VarcharType ? utf8Slice(text) : (Object) Long.parseLong(text);
    }
}
