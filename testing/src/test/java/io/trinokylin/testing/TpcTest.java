package io.trinokylin.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.trinokylin.builder.demo.NamedSql;
import io.trinokylin.testing.Fixture.Mode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Trino's TPC-H and TPC-DS queries, with cubes on their fact tables. */
class TpcTest {
    @Test
    void tpch() {
        assertThat(queriesOnCubes("tpch", 22, List.of("lineitem", "partsupp"))).hasSizeGreaterThanOrEqualTo(10);
    }

    @Test
    @EnabledIfSystemProperty(named = "tpcds", matches = "true", disabledReason = "It takes several minutes")
    void tpcds() {
        assertThat(queriesOnCubes("tpcds", 99, List.of("store_sales", "catalog_sales", "web_sales")))
                .isNotEmpty();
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
                    .replace("${database}", "kylin")
                    .replace("${schema}", suite)
                    .replace("${prefix}", "")
                    .replaceFirst(";\\s*$", "");
            softly.assertThatCode(() -> Fixture.assertSameRows(
                            suite + " " + number,
                            schema.kylin(Mode.ADD_ON, sql),
                            schema.hive(sql.replaceAll("\"?kylin\"?\\.", "hive."))))
                    .doesNotThrowAnyException();
            if (schema.explain(Mode.ADD_ON, sql).contains("cube=")) {
                onCubes.add(number);
            }
        }));
        System.out.printf("%s: %d of %d queries use a cube: %s%n", suite, onCubes.size(), count, onCubes);
        return onCubes;
    }
}
