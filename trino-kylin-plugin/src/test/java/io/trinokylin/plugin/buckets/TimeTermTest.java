package io.trinokylin.plugin.buckets;

import static io.trino.spi.type.VarcharType.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;

import io.trino.spi.type.TimestampType;
import io.trinokylin.plugin.Offers;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.store.time.TimeRange;
import io.trinokylin.store.time.Unit;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules of constancy, held against evaluating an expression on many instants of each bucket. */
class TimeTermTest {
    /** New York's clocks change on these days, and the others are ends of months. */
    private static final List<LocalDateTime> DAYS = Stream.of("2024-03-10", "2024-11-03", "2024-01-31", "2023-12-31")
            .map(TimeRange::parse)
            .toList();

    /**
     * Returns the coarsest of some grains in which an expression is shown to be constant around all those days. Fails
     * if that is shown wrongly.
     */
    private static String coarsest(String sql, String zone) {
        Expr expression = Offers.of("SELECT max(%s) FROM sales".formatted(sql))
                .aggregation()
                .aggregates()
                .getFirst()
                .arguments()
                .getFirst();
        TimeTerm term = new TimeTerm(expression, Offers.evaluation(zone));
        long unitsPerSecond = sql.contains("secs") ? 1 : 1_000_000;
        for (Unit unit : List.of(Unit.YEAR, Unit.MONTH, Unit.DAY, Unit.HOUR, Unit.MINUTE)) {
            boolean all = true;
            for (LocalDateTime start : DAYS.stream()
                    .flatMap(day -> IntStream.rangeClosed(unit == Unit.HOUR ? 0 : -1, unit == Unit.HOUR ? 8 : 0)
                            .mapToObj(step -> unit.add(unit.truncate(day), step)))
                    .toList()) {
                long min = start.toEpochSecond(ZoneOffset.UTC) * unitsPerSecond;
                long max = unit.add(start, 1).toEpochSecond(ZoneOffset.UTC) * unitsPerSecond
                        - Math.max(1, unitsPerSecond / 1000);
                boolean constant = term.isConstant(new Bucket(min, min, max, 1));
                for (int step = 1; constant && step <= 7; step++) {
                    assertThat(term.at(min + (max - min) / unitsPerSecond * step / 7 * unitsPerSecond))
                            .as("%s in the %s of %s", sql, unit, start)
                            .isEqualTo(term.at(min));
                }
                all &= constant;
            }
            if (all) {
                assertThat(TimeTerm.mayBeConstant((Expr.Apply) expression)).isTrue();
                return unit.word();
            }
        }
        return "none";
    }

    @Test
    void aFormatRoundsTheLastHalfMillisecondUp() {
        Expr format = Offers.of("SELECT max(date_format(CAST(buyer AS timestamp(6)), '%d')) FROM sales")
                .aggregation()
                .aggregates()
                .getFirst()
                .arguments()
                .getFirst();
        TimeTerm term = new TimeTerm(
                new Expr.Apply(
                        "date_format",
                        List.of(
                                Expr.Field.stored("t", TimestampType.TIMESTAMP_MICROS),
                                ((Expr.Apply) format).argument(1)),
                        VARCHAR),
                Offers.evaluation("UTC"));
        assertThat(term.isConstant(new Bucket(0L, 0L, 86_399_999_499L, 2))).isTrue();
        assertThat(term.isConstant(new Bucket(0L, 0L, 86_399_999_500L, 2))).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            year(ts)                                                              | UTC              | year
            quarter(ts) * 100 + month(ts)                                         | UTC              | month
            month(ts) <= 12                                                       | UTC              | year
            week(ts)                                                              | UTC              | day
            date_trunc('MONTH', ts + INTERVAL '2' MONTH)                          | UTC              | month
            hour(ts + INTERVAL '1' MONTH)                                         | UTC              | hour
            date_trunc('week', ts + INTERVAL '1' DAY) - INTERVAL '1' DAY          | UTC              | day
            date(date_add('day', -day_of_week(ts), ts))                           | UTC              | day
            date_trunc('hour', ts) - INTERVAL '1' HOUR * (hour(ts) % 6)           | UTC              | hour
            minute(ts) / 15                                                       | UTC              | minute
            date_format(ts, '%Y-%m')                                              | UTC              | month
            date_format(ts, '%Y %v')                                              | UTC              | day
            date_format(ts, '%H:%i')                                              | UTC              | minute
            date_format(ts, '%f')                                                 | UTC              | none
            format_datetime(ts, 'yyyy ''mm'' HH')                                 | UTC              | hour
            substr(CAST(ts AS varchar), 1, 7)                                     | UTC              | month
            substr(to_iso8601(ts), 12, 2)                                         | UTC              | none
            CAST(ts AS time(3)) < TIME '05:00:00'                                 | UTC              | hour
            CAST(ts AS timestamp(0))                                              | UTC              | none
            hour(CAST(ts AS timestamp(0)))                                        | UTC              | none
            ts = TIMESTAMP '2024-03-10 00:00:30'                                  | UTC              | none
            hour(ts) IN (25, 30)                                                  | UTC              | day
            hour(ts) IN (3, 30)                                                   | UTC              | hour
            nullif(day(ts), 40) IS NULL                                           | UTC              | month
            if(ts >= TIMESTAMP '2024-03-10', hour(ts), year(ts))                  | UTC              | hour
            year(coalesce(ts, TIMESTAMP '2000-01-01'))                            | UTC              | year
            date_diff('day', TIMESTAMP '2020-01-01', ts)                          | UTC              | day
            10 / (day(ts) - 10)                                                   | UTC              | none
            date(ts AT TIME ZONE 'America/New_York')                              | UTC              | hour
            date(ts AT TIME ZONE 'America/New_York')                              | America/New_York | day
            hour(ts AT TIME ZONE 'Asia/Kolkata')                                  | UTC              | minute
            date(date_add('day', 1, ts AT TIME ZONE 'America/New_York'))          | UTC              | hour
            month(date_add('month', 1, ts AT TIME ZONE 'America/New_York'))       | UTC              | hour
            date(with_timezone(ts, 'America/New_York'))                           | UTC              | day
            floor(to_unixtime(ts) / 3600)                                         | America/New_York | hour
            secs - secs % 86400                                                   | UTC              | day
            secs % 86400 / 3600                                                   | UTC              | hour
            date_format(from_unixtime(secs), '%Y-%m-%d %H')                       | America/New_York | hour
            year(ts) > 2000 OR second(ts) = 1                                     | UTC              | year
            year(ts) < 2000 AND second(ts) = 1                                    | UTC              | year
            secs / 86400 * 86400                                                  | UTC              | day
            -secs / 3600                                                          | UTC              | hour
            secs * secs                                                           | UTC              | none
            secs - secs % (secs / 60)                                             | UTC              | none
            secs % 7                                                              | UTC              | none
            100000000000 / secs                                                   | UTC              | none
            abs(secs) / 3600                                                      | UTC              | none
            last_day_of_month(ts)                                                 | UTC              | month
            date_format(ts, '%v')                                                 | UTC              | day
            date_format(ts, 'all')                                                | UTC              | year
            date_diff('hour', TIMESTAMP '2020-01-01', ts)                         | UTC              | hour
            date_diff('month', TIMESTAMP '2020-01-01', ts)                        | UTC              | none
            CAST(ts AS time(0)) < TIME '05:00:00'                                 | UTC              | none
            CAST(ts AT TIME ZONE 'UTC' AS date)                                   | UTC              | day
            date(date_add('hour', 24, ts))                                        | UTC              | day
            if(second(ts) = 1, 1, 0)                                              | UTC              | none
            year(ts) IN (2024, NULL)                                              | UTC              | year
            date(greatest(ts, TIMESTAMP '2000-01-01'))                            | UTC              | day
            """)
    void anExpressionIsConstantInItsOwnGrain(String sql, String zone, String grain) {
        assertThat(coarsest(sql, zone)).isEqualTo(grain);
    }
}
