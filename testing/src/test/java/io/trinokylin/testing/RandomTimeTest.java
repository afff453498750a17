package io.trinokylin.testing;

import static java.util.Locale.ENGLISH;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.trinokylin.testing.Fixture.Mode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * One hourly dimension answers generated queries on every kind of time column. Each hour has rows at its first and last
 * instant.
 */
class RandomTimeTest {
    private static final int QUERIES = Integer.getInteger("soak.queries", 20);

    /** The types of time column, each with the SQL that gives its value for a timestamp. */
    enum Kind {
        MILLIS("CAST(%s AS timestamp(3))", "t", "MILLISECONDS", 1_000_000),
        MICROS("CAST(%s AS timestamp(6))", "t", "MICROSECONDS", 1000),
        NANOS("CAST(%s AS timestamp(9))", "t", "NANOSECONDS", 1),
        ZONED("CAST(%s AS timestamp(3))", "t", "MILLISECONDS", 1_000_000),
        EPOCH_SECONDS(
                "date_diff('second', TIMESTAMP '1970-01-01', %s)", "from_unixtime(t)", "MILLISECONDS", 1_000_000_000),
        EPOCH_MILLIS(
                "date_diff('millisecond', TIMESTAMP '1970-01-01', %s)",
                "from_unixtime(t / 1000)", "MILLISECONDS", 1_000_000);

        private final String value;
        private final String time;
        private final String precision;
        private final long nanos;

        Kind(String value, String time, String precision, long nanos) {
            this.value = value;
            this.time = time;
            this.precision = precision;
            this.nanos = nanos;
        }

        String bound(LocalDateTime at) {
            String literal = "TIMESTAMP '" + at.toString().replace('T', ' ') + (this == ZONED ? " UTC'" : "'");
            return time.equals("t") ? literal : value.formatted(literal);
        }
    }

    private static Fixture create(Kind kind, Random random) throws IOException {
        String catalog = kind.precision.equals("MILLISECONDS") ? "kylin" : kind.precision.toLowerCase(ENGLISH);
        Fixture events = new Fixture("time_" + kind.name().toLowerCase(ENGLISH)).on(catalog);
        String offsets = Stream.of(
                        0L,
                        1_000_000_000L,
                        1_799_000_000_000L,
                        1_800_000_000_000L,
                        3_599_000_000_000L,
                        3_600_000_000_000L - kind.nanos)
                .map(nanos ->
                        "'" + LocalTime.ofNanoOfDay(nanos).format(DateTimeFormatter.ofPattern("mm:ss.SSSSSSSSS")) + "'")
                .collect(joining(", "));
        String starts = TimeQueryGenerator.STARTS.stream()
                .map(start -> "TIMESTAMP '" + start.toLocalDate() + "'")
                .collect(joining(", "));
        String rows =
                "SELECT %s t, h %% 3 k, h * 7 + i v, 'u' || CAST((h * 5 + i) %% 40 AS varchar) usr, h / 50 p FROM (VALUES %s) a(s), UNNEST(sequence(0, %d)) b(h), UNNEST(ARRAY[%s]) WITH ORDINALITY c(o, i)"
                        .formatted(
                                "if(h <> 77, "
                                        + kind.value.formatted(
                                                "CAST(date_format(date_add('hour', h, s), '%Y-%m-%d %H:') || o AS timestamp(9))")
                                        + ")",
                                starts,
                                TimeQueryGenerator.HOURS,
                                offsets);
        events.kylin(
                Mode.ADD_ON,
                "CREATE TABLE e WITH (format = 'PARQUET'%s) AS %s"
                        .formatted(
                                kind != Kind.ZONED && random.nextBoolean() ? ", partitioned_by = ARRAY['p']" : "",
                                rows));
        if (kind == Kind.ZONED) {
            // Trino reads this type of Hive's, and cannot create it.
            Path schema = events.directory("e").resolve(".trinoSchema");
            Files.writeString(
                    schema, Files.readString(schema).replace("\"timestamp\"", "\"timestamp with local time zone\""));
        }
        String hour = kind == Kind.EPOCH_SECONDS ? "t - t % 3600" : "date_trunc('hour', " + kind.time + ")";
        events.apply(
                "{model: m, fact: $.e, partition: {column: t}, cubes: [{name: c, dimensions: [{name: hr, expression: \"%s\"}, k], measures: {v: avg(v), m: max(v), u: count(DISTINCT usr), w: count(DISTINCT v)}}]}"
                        .formatted(hour));
        events.run("build", "c", "--segment-size", random.nextBoolean() ? "week" : "year");
        return events;
    }

    @ParameterizedTest
    @Execution(ExecutionMode.CONCURRENT)
    @EnumSource
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void everyQueryGivesHivesRows(Kind kind) throws IOException {
        Random random = new Random(31L * kind.ordinal() + Long.getLong("soak.first", 0));
        Fixture events = create(kind, random);
        TimeQueryGenerator generator = new TimeQueryGenerator(random, kind.time, kind::bound);
        List<TimeQueryGenerator.Query> queries = Stream.generate(generator::next)
                .limit(QUERIES)
                // These functions round the last microsecond of an hour into the next.
                .map(query -> new TimeQueryGenerator.Query(
                        query.zone(),
                        query.sql(),
                        query.wholeHours()
                                && !(kind.nanos < 1_000_000 && query.sql().matches(".*(format|to_unixtime).*"))))
                .toList();
        List<TimeQueryGenerator.Query> onCubes = queries.stream()
                .filter(query -> {
                    Fixture session = events.with("timezone", query.zone());
                    boolean alone = query.wholeHours()
                            && catchThrowable(() -> session.required(Mode.ADD_ON, query.sql())) == null;
                    Fixture.assertAnswer(
                            Mode.ADD_ON,
                            "/* " + query.zone() + " */ " + query.sql(),
                            session.kylin(Mode.ADD_ON, query.sql()),
                            session.withoutCubes(query.sql()));
                    return alone
                            || (!query.wholeHours()
                                    && session.explain(Mode.ADD_ON, query.sql()).contains("cube="));
                })
                .toList();
        List<TimeQueryGenerator.Query> ragged =
                queries.stream().filter(query -> !query.wholeHours()).toList();
        System.out.printf("%s: %d of %d queries used a cube.%n", kind, onCubes.size(), QUERIES);
        assertThat(queries)
                .filteredOn(query -> query.wholeHours() && !onCubes.contains(query))
                .as("Queries of whole hours that the cube did not answer alone")
                .isEmpty();
        assertThat(ragged).filteredOn(onCubes::contains).hasSizeGreaterThan(ragged.size() / 5);
    }
}
