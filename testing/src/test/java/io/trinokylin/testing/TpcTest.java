package io.trinokylin.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.trinokylin.builder.demo.NamedSql;
import io.trinokylin.testing.Fixture.Mode;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Trino's TPC-H and TPC-DS queries, with cubes on their fact tables. */
class TpcTest {
    @Test
    void tpch() {
        assertThat(queriesOnCubes("tpch", 22, List.of("lineitem", "partsupp")))
                .containsExactly(1, 3, 5, 6, 7, 8, 9, 10, 11, 12, 14, 15, 17, 18, 19);
    }

    @Test
    @EnabledIfSystemProperty(named = "tpcds", matches = "true", disabledReason = "It takes several minutes")
    @Timeout(value = 20, unit = TimeUnit.MINUTES)
    void tpcds() {
        assertThat(queriesOnCubes("tpcds", 99, List.of("store_sales", "catalog_sales", "web_sales")))
                .containsExactly(
                        2, 3, 5, 6, 8, 10, 12, 14, 19, 20, 23, 25, 29, 35, 36, 37, 38, 42, 43, 44, 45, 47, 51, 52, 53,
                        54, 55, 57, 58, 59, 61, 63, 65, 69, 70, 74, 76, 77, 82, 86, 87, 89, 97, 98);
    }

    /** Checks every query's rows, and returns the numbers of those whose plan reads a cube. */
    private static List<Integer> queriesOnCubes(String suite, int count, List<String> facts) {
        Fixture schema = new Fixture(suite);
        for (List<Object> table : schema.hive("SHOW TABLES FROM " + suite + ".tiny")) {
            // Hive has no type for a time of day, and only this table, which no query reads, has one.
            if (!table.getFirst().equals("dbgen_version")) {
                schema.hive("CREATE TABLE %2$s AS TABLE %1$s.tiny.%2$s".formatted(suite, table.getFirst()));
            }
        }
        facts.forEach(fact -> schema.apply(NamedSql.resource(TpcTest.class, "tpc/" + fact + ".yaml")));
        schema.run("sync");
        List<Integer> onCubes = new ArrayList<>();
        SoftAssertions.assertSoftly(softly -> IntStream.rangeClosed(1, count).forEach(number -> {
            String sql = NamedSql.resource(TpcTest.class, "/sql/presto/%s/q%02d.sql".formatted(suite, number))
                    .replaceAll("(\"?)\\$\\{database}\\1\\.\\1\\$\\{schema}\\1\\.|\\$\\{prefix}|;\\s*$", "");
            softly.assertThatCode(() -> Fixture.assertSameRows(
                            suite + " " + number, rows(schema, sql), rows(schema.on("hive"), sql)))
                    .doesNotThrowAnyException();
            if (schema.explain(Mode.ADD_ON, sql).contains("cube=")) {
                onCubes.add(number);
            }
        }));
        System.out.printf("%s: %d of %d queries use a cube: %s%n", suite, onCubes.size(), count, onCubes);
        return onCubes;
    }

    /** At this scale a few queries divide by a count of nothing, which must then fail on both catalogs. */
    private static List<List<Object>> rows(Fixture schema, String sql) {
        try {
            return schema.kylin(Mode.ADD_ON, sql);
        } catch (IllegalStateException e) {
            assertThat(e).hasMessageContaining("Division by zero");
            return List.of(List.of("Division by zero"));
        }
    }
}
