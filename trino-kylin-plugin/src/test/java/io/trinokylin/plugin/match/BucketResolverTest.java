package io.trinokylin.plugin.match;

import static org.assertj.core.api.Assertions.assertThat;

import io.trinokylin.plugin.FakeSource;
import io.trinokylin.plugin.Offers;
import io.trinokylin.plugin.TestCube;
import io.trinokylin.plugin.buckets.Bucket;
import io.trinokylin.plugin.catalog.BuiltCube;
import io.trinokylin.plugin.explain.Advice;
import io.trinokylin.plugin.query.NoMatch;
import io.trinokylin.store.time.TimeRange;
import java.time.LocalDateTime;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Which hourly buckets a cube answers for, which are edges, and which grain is advised. The rows are those of 5 January
 * 2024, and some without a time.
 */
class BucketResolverTest {
    private static final long HOUR = 3_600_000_000L;
    private static final long START = TimeRange.toMillis(LocalDateTime.of(2024, 1, 5, 0, 0)) * 1000;
    private static final BuiltCube CUBE = new TestCube()
            .cuboid("date_trunc('hour', ts)", "channel")
            .segment(1, "2024-01-05/a")
            .build();

    private static String resolve(String sql) {
        List<Bucket> buckets = Stream.concat(
                        LongStream.range(0, 24)
                                .map(hour -> START + hour * HOUR)
                                .mapToObj(start -> new Bucket(start, start + 1000, start + HOUR - 2_000_000, 10)),
                        Stream.of(new Bucket(null, null, null, 1)))
                .toList();
        Offers.Offered offered = Offers.of(sql);
        try {
            Binding binding = Binding.of(offered.query(), CUBE.model());
            Routes routes = new Routes(CUBE, binding, Offers.TYPES, _ -> true, CUBE.bucketings());
            Match match = CubeMatcher.of(
                            routes,
                            new FakeSource()
                                    .partitioning(
                                            offered.query().sources().getFirst().scan()),
                            offered.aggregation().replace(binding::rename),
                            false)
                    .match(
                            CUBE.segments(),
                            false,
                            new BucketResolver(routes, (_, _) -> buckets, Offers.evaluation("UTC"))::resolve);
            return String.join("", match.buckets())
                    .replaceAll(" of .* from the cube( \\(.*?\\))?|2024-01-05 |:00.000", "");
        } catch (NoMatch e) {
            return e.getMessage();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            SELECT date(ts), count(*) FROM sales GROUP BY 1                                          | 25
            SELECT year(date_trunc('hour', ts)), count(*) FROM sales GROUP BY 1                      | ""
            SELECT count(*) FROM sales WHERE ts >= TIMESTAMP '2024-01-05 06:00:00.001'               | 18
            SELECT count(*) FROM sales WHERE ts <= TIMESTAMP '2024-01-05 05:59:59'                   | 6
            SELECT count(*) FROM sales WHERE hour(ts) IN (1, 2) OR ts IS NULL                        | 3
            SELECT count_if(hour(ts) > 3 AND channel = 'a') FROM sales WHERE hour(ts) < 5            | 5
            SELECT count(*) FROM sales WHERE ts BETWEEN TIMESTAMP '2024-01-05 02:30:00' AND TIMESTAMP '2024-01-05 09:30:00' | 6 and 2 from the source (02:00, 09:00)
            SELECT date(ts AT TIME ZONE 'Asia/Kolkata'), count(*) FROM sales GROUP BY 1              | 24 and 1 from the source (18:00)
            SELECT minute(ts), count(*) FROM sales GROUP BY 1                                        | the buckets of its dimension date_trunc('hour', ts) are too coarse: the query tells too many of their rows apart by ts
            SELECT ts, count(*) FROM sales GROUP BY 1                                                | it lacks the dimension ts. Add it to the cube's dimensions
            """)
    void bucketsThatAQueryTreatsAlikeComeFromTheCube(String sql, String expected) {
        assertThat(resolve(sql)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            SELECT year(ts), count(*) FROM sales GROUP BY 1                                          | ''year'', sales.ts
            SELECT month(ts), count(*) FROM sales WHERE ts >= TIMESTAMP '2024-03-09' GROUP BY 1      | ''day'', sales.ts
            SELECT date_trunc('week', ts), count(*) FROM sales GROUP BY 1                            | ''week'', sales.ts
            SELECT date(ts AT TIME ZONE 'Europe/Berlin'), count(*) FROM sales GROUP BY 1             | ''hour'', sales.ts
            SELECT count(*) FROM sales WHERE ts BETWEEN TIMESTAMP '2024-01-05 02:30:11' AND TIMESTAMP '2024-02-05 09:30:11' | ''day'', sales.ts
            SELECT count(*) FROM sales WHERE ts BETWEEN TIMESTAMP '2024-01-05 02:30:11' AND TIMESTAMP '2024-01-06 09:30:11' | ''hour'', sales.ts
            SELECT minute(ts) / 5, count(*) FROM sales GROUP BY 1                                    | ''minute'', sales.ts
            SELECT date(from_unixtime(secs / 1000)), count(*) FROM sales GROUP BY 1                  | ''day'', from_unixtime(sales.secs / 1000)
            SELECT month(from_unixtime(secs)), count(*) FROM sales WHERE secs >= 1709251200 GROUP BY 1 | ''month'', from_unixtime(sales.secs)
            """)
    void theAdviceIsTheCoarsestGrainThatWouldDo(String sql, String grain) {
        Offers.Offered offered = Offers.of(sql);
        assertThat(Advice.of(
                        new TestCube().cuboid("channel").build(),
                        offered.query(),
                        offered.aggregation(),
                        Offers.TYPES,
                        Offers.evaluation("UTC")))
                .contains("date_trunc(" + grain + ")")
                .doesNotContain("- sales.ts", "- sales.secs");
    }
}
