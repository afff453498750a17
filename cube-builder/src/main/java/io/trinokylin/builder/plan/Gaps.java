package io.trinokylin.builder.plan;

import com.google.common.collect.Comparators;
import io.trinokylin.builder.source.SourceState;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.model.TimeAxis;
import io.trinokylin.store.time.Interval;
import io.trinokylin.store.time.TimeRange;
import io.trinokylin.store.time.Unit;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Chooses the ranges of new segments. */
final class Gaps {
    private static final int MAX_SEGMENTS = 10_000;

    private final TimeAxis axis;
    private final SourceState source;
    private final List<TimeRange> taken;
    private final Optional<Interval> size;

    Gaps(TimeAxis axis, SourceState source, List<TimeRange> taken, Optional<Interval> size) {
        this.axis = axis;
        this.source = source;
        this.taken = taken;
        this.size = size;
    }

    /**
     * Returns ranges for the rows within the limits that no segment covers, newest first. They reach to the
     * neighbouring segments, so that the two can be merged, and to any limit that is exact.
     */
    List<TimeRange> within(TimeRange limits, boolean exactStart, boolean exactEnd) {
        List<TimeRange> ranges = new ArrayList<>();
        for (TimeRange gap : limits.minus(taken)) {
            boolean fixedStart = gap.start().isAfter(limits.start())
                    || exactStart
                    || taken.stream().anyMatch(range -> range.end().equals(gap.start()));
            boolean fixedEnd = gap.end().isBefore(limits.end()) || exactEnd;
            Optional<TimeRange> data = source.available(gap)
                    .map(this::round)
                    .flatMap(gap::intersect)
                    .or(() -> Optional.of(gap).filter(_ -> exactStart && exactEnd));
            data.ifPresent(rows -> cut(
                    new TimeRange(fixedStart ? gap.start() : rows.start(), fixedEnd ? gap.end() : rows.end()), ranges));
        }
        return ranges.reversed();
    }

    private TimeRange round(TimeRange range) {
        Interval step = size.orElse(new Interval(1, Comparators.max(axis.grain(), Unit.DAY), true));
        return step.periodOf(range.start()).span(step.periodOf(range.end().minusNanos(1)));
    }

    /** Cuts a range into periods. A run of periods without files becomes one empty segment. */
    private void cut(TimeRange range, List<TimeRange> ranges) {
        LocalDateTime start = range.start();
        while (start.isBefore(range.end())) {
            LocalDateTime from = start;
            Optional<LocalDateTime> next =
                    source.available(new TimeRange(from, range.end())).map(TimeRange::start);
            LocalDateTime end = size.flatMap(step -> next.map(step::periodOf))
                    .map(period -> period.start().isAfter(from) ? period.start() : period.end())
                    .orElse(range.end());
            ranges.add(axis.check(new TimeRange(from, Comparators.min(end, range.end()))));
            if (ranges.size() > MAX_SEGMENTS) {
                throw new BadInputException(
                        "That would make over %d segments, from %s on. Choose a larger segment size or a later start"
                                .formatted(MAX_SEGMENTS, TimeRange.format(range.start())));
            }
            start = end;
        }
    }
}
