package io.trinokylin.testing;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Segments can be cut by any spelling of time, however Hive partitions the table. */
class TimeColumnTest {
    private static Fixture times;

    @BeforeAll
    static void create() {
        times = new Fixture("times");
        times.hive("""
                CREATE TABLE events AS SELECT at, CAST(pow(2, n) AS bigint) qty, CAST(n % 2 AS varchar) kind FROM (VALUES
                (TIMESTAMP '2023-12-31 23:59:59.999', 0), (TIMESTAMP '2024-01-01 00:00:00.000', 1), (TIMESTAMP '2024-01-31 07:30:00.000', 2),
                (TIMESTAMP '2024-02-01 00:00:00.000', 3), (TIMESTAMP '2024-02-29 12:00:00.500', 4), (NULL, 5)) t(at, n)""");
    }

    @ParameterizedTest
    @Execution(ExecutionMode.CONCURRENT)
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            at                                                       | TIMESTAMP '9999-12-31' |               |
            date(at)                                                 | DATE '0001-01-01'      |               | t
            date(at)                                                 | DATE '0001-01-01'      |               | t,kind
            date(at)                                                 | DATE '0001-01-01'      |               | kind
            date(at)                                                 | DATE '0001-01-01'      |               | y,m,d
            format_datetime(at, 'yyyyMMdd')                          | 'n/a'                  |               | t
            format_datetime(at, 'yyyy-MM-dd')                        | '2024-01-45'           |               |
            format_datetime(at, 'yyyy/MM/dd')                        | '?'                    |               | t
            format_datetime(at, 'yyyy-MM-dd HH:mm:ss')               | ''                     |               |
            format_datetime(at, 'yyyy-MM-dd HH:mm:ss.SSS')           | 'n/a'                  |               |
            format_datetime(at, 'yyyy-MM')                           | 'n/a'                  |               | t
            format_datetime(at, 'yyyy-MM-dd''T''HH:mm:ss.SSS''Z''')  | 'n/a'                  |               |
            format_datetime(at, 'yyyy MM dd:HH')                     | 'n/a'                  | YYYY mm DD:hh |
            CAST(format_datetime(at, 'yyyyMM') AS integer)           | 0                      |               | t
            CAST(format_datetime(at, 'yyyyMMdd') AS integer)         | 20240199               |               |
            CAST(format_datetime(at, 'yyyyMMddHH') AS integer)       | -1                     | yyyyMMddHH    |
            date_diff('second', TIMESTAMP '1970-01-01', at)          | 99999999999            | epoch_seconds |
            date_diff('millisecond', TIMESTAMP '1970-01-01', at)     | -99999999999999        |               |
            """)
    void everyRowIsInOneSegment(String value, String junk, String format, String partitions) {
        String table = "t" + Integer.toHexString(Objects.hash(value, partitions));
        List<String> keys = partitions == null ? List.of() : List.of(partitions.split(","));
        String columns = Stream.concat(
                        Stream.of("qty", "kind", "t", "y", "m", "d").filter(column -> !keys.contains(column)),
                        keys.stream())
                .collect(joining(", "));
        times.hive(
                "CREATE TABLE %s WITH (partitioned_by = ARRAY[%s]) AS SELECT %s FROM (SELECT qty, kind, %s t, year(at) y, month(at) m, day(at) d FROM events UNION ALL SELECT 64, '0', %s, 0, 0, 0)"
                        .formatted(
                                table,
                                keys.stream().map(key -> "'" + key + "'").collect(joining(", ")),
                                columns,
                                value,
                                junk));
        times.apply(
                "model: %1$s\nfact: $.%1$s\npartition: {column: t%2$s}\ncubes: [{name: %1$s, dimensions: [kind], measures: {units: sum(qty)}}]"
                        .formatted(table, format == null ? "" : ", format: '" + format + "'"));
        times.run("build", table, "--segment-size", "month");
        assertThat(times.segments(table))
                .containsExactly("2023-12-01/2024-01-01", "2024-01-01/2024-02-01", "2024-02-01/2024-03-01", "undated");
        times.assertCubeInBothModes("SELECT kind, count(*), sum(qty) FROM " + table + " GROUP BY 1");
        // The time column is no dimension, but whole segments answer a range that is aligned with them.
        times.assertCube("SELECT sum(qty) FROM %1$s WHERE t >= %2$s AND t < %3$s"
                .formatted(table, at(value, "2024-01-01"), at(value, "2024-02-01")));
        times.assertRight("SELECT sum(qty) FROM %s WHERE t >= %s".formatted(table, at(value, "2024-01-15")));
    }

    private static String at(String value, String day) {
        return value.replaceAll("\\bat\\b", "TIMESTAMP '" + day + " 00:00:00.000'");
    }

    @ParameterizedTest
    @Execution(ExecutionMode.CONCURRENT)
    @ValueSource(strings = {"format_datetime(at, 'HH:mm:ss')", "CAST(format_datetime(at, 'HHmmss') AS integer)"})
    void aSecondColumnMayHoldTheTimeOfDay(String time) {
        String table = "split" + time.length();
        times.hive(
                "CREATE TABLE %s WITH (partitioned_by = ARRAY['day']) AS SELECT qty, %s time, date(at) day FROM events UNION ALL VALUES (64, NULL, DATE '2024-01-31')"
                        .formatted(table, time));
        times.apply(
                "model: %1$s\nfact: $.%1$s\npartition: {column: day, time_column: time, start: 2024-01-01}\ncubes: [{name: %1$s, dimensions: [day], measures: {units: sum(qty)}}]"
                        .formatted(table));
        assertThat(times.sourceRows("build", table, "--from", "2024-01-31", "--to", "2024-01-31T07:30"))
                .isEqualTo(1);
        times.assertRight("SELECT sum(qty) FROM " + table + " WHERE day = DATE '2024-01-31'");
        assertThat(times.sourceRows("sync", table)).isEqualTo(5);
        times.assertCubeInBothModes(
                "SELECT day, sum(qty) FROM " + table + " WHERE day >= DATE '2024-01-01' OR day IS NULL GROUP BY 1");
        times.assertRight("SELECT sum(qty) FROM " + table);
    }
}
