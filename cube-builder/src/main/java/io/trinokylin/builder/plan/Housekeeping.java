package io.trinokylin.builder.plan;

import static java.util.Comparator.comparing;

import com.google.common.collect.Comparators;
import io.trinokylin.store.model.RefreshPolicy;
import io.trinokylin.store.segment.Segment;
import io.trinokylin.store.time.Interval;
import io.trinokylin.store.time.TimeRange;
import io.trinokylin.store.time.Unit;
import java.time.LocalDateTime;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;

/** Kylin's rules for merging and expiring segments. Time is measured from the newest data, never from the clock. */
public final class Housekeeping {
    private Housekeeping() {}

    /** Returns the time before which segments expire. */
    public static Optional<LocalDateTime> horizon(RefreshPolicy policy, Collection<TimeRange> ranges) {
        return policy.retention().flatMap(retention -> newestEnd(ranges).map(retention::before));
    }

    /**
     * Returns the next run of adjacent segments to merge.
     *
     * @param segments oldest first
     * @param compatible whether two segments can become one
     */
    public static Optional<List<Segment>> nextMerge(
            RefreshPolicy policy, List<Segment> segments, BiPredicate<Segment, Segment> compatible) {
        List<Segment> dated = segments.stream()
                .filter(segment -> segment.range().isPresent() && !segment.reserved())
                .toList();
        Optional<LocalDateTime> newest =
                newestEnd(dated.stream().map(Housekeeping::range).toList());
        List<Segment> settled = dated.stream()
                .filter(segment -> policy.volatileRange()
                        .map(length -> !length.after(range(segment).end()).isAfter(newest.orElseThrow()))
                        .orElse(true))
                .toList();
        for (Interval threshold : policy.autoMerge().stream()
                .sorted(comparing(Interval::typicalLength).reversed())
                .toList()) {
            for (int first = 0; first < settled.size(); first++) {
                List<Segment> run = run(settled.subList(first, settled.size()), threshold, compatible);
                if (run.size() > 1) {
                    return Optional.of(run);
                }
            }
        }
        return Optional.empty();
    }

    /**
     * Returns the segments from the first on that fill the threshold's window, or none if they stop short of its end.
     */
    private static List<Segment> run(
            List<Segment> segments, Interval threshold, BiPredicate<Segment, Segment> compatible) {
        LocalDateTime reached = range(segments.getFirst()).start();
        LocalDateTime end = windowEnd(reached, threshold);
        int count = 0;
        for (Segment segment : segments) {
            TimeRange range = range(segment);
            boolean fits = !range.end().isAfter(threshold.calendar() ? end : threshold.after(range.start()));
            if (!reached.isBefore(end)
                    || !range.start().equals(reached)
                    || !fits
                    || !compatible.test(segments.getFirst(), segment)) {
                break;
            }
            reached = range.end();
            count++;
        }
        return reached.isBefore(end) ? List.of() : segments.subList(0, count);
    }

    private static LocalDateTime windowEnd(LocalDateTime start, Interval threshold) {
        if (!threshold.calendar()) {
            return threshold.after(start);
        }
        LocalDateTime end = threshold.periodOf(start).end();
        // A week is cut at the month's end, so that weeks can merge into months.
        return threshold.unit() == Unit.WEEK
                ? Comparators.min(end, Unit.MONTH.truncate(start).plusMonths(1))
                : end;
    }

    private static Optional<LocalDateTime> newestEnd(Collection<TimeRange> ranges) {
        return ranges.stream().map(TimeRange::end).max(Comparator.naturalOrder());
    }

    private static TimeRange range(Segment segment) {
        return segment.range().orElseThrow();
    }
}
