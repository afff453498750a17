package io.trinokylin.plugin.source;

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
import io.trinokylin.store.time.TimeAxis;
import io.trinokylin.store.time.TimeRange;
import java.time.LocalDateTime;
import java.util.Optional;

/** The values that a model's partition column has in a stretch of time. */
public final class TimeDomains {
    private TimeDomains() {}

    /** Returns a domain that holds the column's value for every row of a range or, given none, for every undated row. */
    public static Domain of(TimeAxis axis, Optional<TimeRange> range, Type type) {
        if (type instanceof CharType || (range.isEmpty() && axis.timeOfDay().isPresent())) {
            return Domain.all(type);
        }
        TimeRange bounds = range.orElse(TimeRange.ALL);
        Optional<Object> low = value(axis, axis.columnGrain().truncate(bounds.start()), type);
        Optional<Object> high = value(axis, bounds.end(), type);
        if (low.isEmpty() || (range.isEmpty() && high.isEmpty())) {
            return Domain.all(type);
        }
        // With a time of day, a day is shared by the ranges on either side of any moment in it, midnight too.
        boolean shared = axis.timeOfDay().isPresent();
        Range within = high.map(end -> Range.range(type, low.get(), true, end, shared))
                .orElse(Range.greaterThanOrEqual(type, low.get()));
        Domain dated = Domain.create(ValueSet.ofRanges(within), false);
        return range.isPresent() ? dated : dated.complement();
    }

    /** Returns nothing if the column's type cannot hold the time. */
    private static Optional<Object> value(TimeAxis axis, LocalDateTime time, Type type) {
        if (type.equals(DATE)) {
            return Optional.of(time.toLocalDate().toEpochDay());
        }
        if (type instanceof TimestampType timestamp) {
            long micros = TimeRange.toMillis(time) * 1000;
            return Optional.of(timestamp.isShort() ? (Object) micros : new LongTimestamp(micros, 0));
        }
        String text = axis.format().format(time);
        if (type instanceof VarcharType) {
            return Optional.of(utf8Slice(text));
        }
        long number = Long.parseLong(text);
        return Math.abs(number) <= (long) type.getRange().orElseThrow().getMax()
                ? Optional.of(number)
                : Optional.empty();
    }
}
