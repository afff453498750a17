package io.trinokylin.builder.plan;

import static java.util.stream.Collectors.toCollection;
import static org.assertj.core.api.Assertions.assertThat;

import io.trinokylin.store.model.RefreshPolicy;
import io.trinokylin.store.segment.Segment;
import io.trinokylin.store.segment.StoredTable;
import io.trinokylin.store.time.Interval;
import io.trinokylin.store.time.TimeRange;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HousekeepingTest {
    private static Segment segment(LocalDate start, int days) {
        return Segment.reserve(Optional.of(
                        new TimeRange(start.atStartOfDay(), start.plusDays(days).atStartOfDay())))
                .withCuboids(List.of(new StoredTable(List.of(), List.of(), List.of())), List.of());
    }

    private static List<Segment> days(String first, int count) {
        return IntStream.range(0, count)
                .mapToObj(day -> segment(LocalDate.parse(first).plusDays(day), 1))
                .collect(toCollection(ArrayList::new));
    }

    private static String nextMerge(List<Segment> segments, String volatileRange, String... thresholds) {
        RefreshPolicy policy = new RefreshPolicy(
                Optional.empty(),
                Arrays.stream(thresholds).map(Interval::parse).toList(),
                Optional.ofNullable(volatileRange).map(Interval::parse),
                Optional.empty(),
                false);
        return Housekeeping.nextMerge(policy, segments, (_, _) -> true)
                .map(run -> run.getFirst()
                        .range()
                        .orElseThrow()
                        .span(run.getLast().range().orElseThrow())
                        .toString())
                .orElse("none");
    }

    @Test
    void aDurationMergesOnceItIsSpanned() {
        assertThat(nextMerge(days("2024-01-03", 6), null, "7d", "28d")).isEqualTo("none");
        assertThat(nextMerge(days("2024-01-03", 9), null, "7d", "28d")).isEqualTo("[2024-01-03, 2024-01-10)");
        assertThat(nextMerge(days("2024-01-03", 30), null, "7d", "28d")).isEqualTo("[2024-01-03, 2024-01-31)");
    }

    @Test
    void aHoleOrALongSegmentEndsARun() {
        List<Segment> holed = days("2024-01-01", 11);
        holed.remove(3);
        assertThat(nextMerge(holed, null, "7d")).isEqualTo("[2024-01-05, 2024-01-12)");
        assertThat(nextMerge(
                        List.of(segment(LocalDate.of(2024, 1, 1), 1), segment(LocalDate.of(2024, 1, 2), 8)),
                        null,
                        "7d"))
                .isEqualTo("none");
    }

    @Test
    void weeksStartOnMondayAndEndWithTheMonth() {
        assertThat(nextMerge(days("2024-01-03", 6), null, "week")).isEqualTo("[2024-01-03, 2024-01-08)");
        assertThat(nextMerge(days("2024-01-29", 5), null, "week")).isEqualTo("[2024-01-29, 2024-02-01)");
        assertThat(nextMerge(days("2024-02-01", 28), null, "month")).isEqualTo("none");
    }

    @Test
    void theVolatileRangeIsMeasuredFromTheNewestSegment() {
        assertThat(nextMerge(days("2024-01-01", 8), "2d", "7d")).isEqualTo("none");
        assertThat(nextMerge(days("2024-01-01", 9), "2d", "7d")).isEqualTo("[2024-01-01, 2024-01-08)");
    }
}
