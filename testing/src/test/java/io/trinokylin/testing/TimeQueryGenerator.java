package io.trinokylin.testing;

import java.time.LocalDateTime;
import java.util.List;
import java.util.Random;
import java.util.function.Function;

/** Seeded queries that compose expressions of time, ranges and zones, over rows around changes of summer time. */
final class TimeQueryGenerator {
    /** The rows begin four days before the clocks change in New York in spring, and in Berlin in autumn. */
    static final List<LocalDateTime> STARTS =
            List.of(LocalDateTime.of(2024, 3, 6, 0, 0), LocalDateTime.of(2024, 10, 23, 0, 0));

    static final int HOURS = 9 * 24;

    private static final List<String> WHOLE_HOUR_ZONES = List.of("UTC", "America/New_York", "Europe/Berlin", "-07:00");
    private static final List<String> SHIFTS = List.of(
            "%s",
            "%s",
            "%s + INTERVAL '1' DAY",
            "%s - INTERVAL '5' HOUR",
            "date_add('month', 1, %s)",
            "date_add('day', -3, %s)",
            "%s AT TIME ZONE '$zone'",
            "%s AT TIME ZONE '$zone'",
            "CAST(%s AS timestamp(9))",
            "from_unixtime(floor(to_unixtime(%s)))");
    private static final List<String> READINGS = List.of(
            "date_trunc('day', %s)",
            "date_trunc('hour', %s)",
            "date_trunc('week', %s)",
            "CAST(%s AS date)",
            "hour(%s) / 6",
            "day_of_week(%s)",
            "year(%1$s) * 100 + month(%1$s)",
            "date_format(%s, '%%Y-%%m-%%d %%H')",
            "format_datetime(%s, 'EEE')",
            "floor(to_unixtime(%s) / 21600)",
            "coalesce(week(%s), -1)");

    /** These tell rows of one hour apart, in some buckets or in all. */
    private static final List<String> ODD_READINGS = List.of(
            "minute(%s) / 30",
            "date(%s AT TIME ZONE 'Asia/Kolkata')",
            "date(%s AT TIME ZONE 'Australia/Lord_Howe')",
            "date(CAST(%s AS timestamp(0)))",
            "date(%s + INTERVAL '90' MINUTE)");

    private static final List<String> AGGREGATES = List.of(
            "count(*)",
            "sum(v)",
            "avg(v)",
            "count(DISTINCT usr)",
            "count(DISTINCT if(k = 1, usr))",
            "count(DISTINCT v)",
            "max(v)");

    /** A query, and whether only whole hours matter to it. */
    record Query(String zone, String sql, boolean wholeHours) {}

    private final Random random;
    private final String time;
    private final Function<LocalDateTime, String> bound;

    /**
     * Creates a generator for the column t, given the SQL that makes it a timestamp, and how a time compares with it.
     */
    TimeQueryGenerator(Random random, String time, Function<LocalDateTime, String> bound) {
        this.random = random;
        this.time = time;
        this.bound = bound;
    }

    Query next() {
        boolean whole = random.nextInt(5) < 3;
        LocalDateTime from = STARTS.get(random.nextInt(2)).plusHours(random.nextInt(-5, HOURS / 2));
        LocalDateTime to = from.plusHours(random.nextInt(12, HOURS));
        if (!whole && random.nextBoolean()) {
            from = from.plusSeconds(random.nextInt(3600));
            to = to.minusSeconds(pick(List.of(1, 1800, 2711)));
        }
        String reading = reading(whole || random.nextBoolean() ? READINGS : ODD_READINGS);
        String range = pick(whole
                        ? List.of("t >= %s AND t < %s", "(t < %s OR t >= %s OR t IS NULL)", "t >= %s", "true")
                        : List.of("t BETWEEN %s AND %s", "t > %s AND t <= %s", "NOT (t >= %s AND t < %s)"))
                .formatted(bound.apply(from), bound.apply(to));
        String aggregate = pick(AGGREGATES);
        String sql = switch (random.nextInt(6)) {
            case 0 ->
                "SELECT k, %s FILTER (WHERE %s), count(DISTINCT %s) FROM e GROUP BY 1"
                        .formatted(aggregate, range, reading);
            case 1 ->
                "SELECT sum(CASE WHEN %s THEN v ELSE 0 END) FROM e WHERE hour(%s) %% 4 <> 1"
                        .formatted(range, shifted());
            case 2 ->
                "SELECT n, sum(v) FROM e JOIN (VALUES 1, 3, 3, 7) w(n) ON day_of_week(%s) = n WHERE %s GROUP BY 1"
                        .formatted(shifted(), range);
            default ->
                "SELECT %s, %s FROM e WHERE %s%s GROUP BY 1 ORDER BY 1"
                        .formatted(reading, aggregate, range, pick(List.of("", " AND k = 1")));
        };
        return new Query(
                pick(whole ? WHOLE_HOUR_ZONES : List.of("UTC", "America/New_York", "Asia/Kathmandu")), sql, whole);
    }

    private String reading(List<String> readings) {
        return pick(readings).formatted(shifted());
    }

    private String shifted() {
        String sql = time;
        for (int shifts = random.nextInt(3); shifts > 0; shifts--) {
            sql = "(" + pick(SHIFTS).formatted(sql).replace("$zone", pick(WHOLE_HOUR_ZONES)) + ")";
        }
        return sql;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
