package io.trinokylin.testing;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.trinokylin.testing.Fixture.Mode;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class MeasuresTest {
    private static Fixture visits;

    @BeforeAll
    static void create() {
        visits = new Fixture("measures");
        visits.hive("""
                CREATE TABLE source AS SELECT
                  CAST(shipmode AS varchar) channel, linenumber line, nullif(CAST(partkey - 1000 AS integer), 7) small, (partkey - 1000) * 9000000000 big,
                  nullif('user ' || CAST(partkey AS varchar), 'user 3') name, CAST(suppkey * 1e20 AS decimal(30, 2)) wide, if(suppkey = 1, -0e0, suppkey - 2) ratio,
                  CAST(extendedprice AS decimal(9, 2)) price, nullif(CAST(quantity AS integer), 50) qty, nullif(tax > 0.001, discount = 0.03) taxed,
                  DATE '2024-01-01' + orderkey % 80 * INTERVAL '1' DAY dt
                FROM tpch.tiny.lineitem""");
    }

    private static void check(String table, String measures, Runnable check) {
        visits.hive("CREATE TABLE " + table + " AS TABLE source");
        visits.checkBeforeAndAfterMerge(
                table,
                "model: %1$s\nfact: $.%1$s\npartition: {column: dt}\ncubes:\n- name: %1$s\n  dimensions: [channel, line, dt]\n  measures:\n%2$s"
                        .formatted(table, measures.indent(4)),
                check);
    }

    @Test
    void distinctCountsAreExactForEveryType() {
        List<String> columns = List.of("small", "big", "name", "wide", "ratio", "price");
        check(
                "distincts",
                columns.stream()
                        .map(column -> column + ": count(DISTINCT " + column + ")")
                        .collect(joining("\n")),
                () -> {
                    String counts = columns.stream()
                            .map(column -> "count(DISTINCT " + column + ")")
                            .collect(joining(", "));
                    visits.assertCubeInBothModes("SELECT channel, " + counts + " FROM distincts GROUP BY 1");
                    visits.assertCube(
                            "SELECT count(DISTINCT name), count(DISTINCT name) FILTER (WHERE line = 7), count(DISTINCT CASE WHEN line = 6 THEN small END) FROM distincts WHERE dt < DATE '2024-02-03'");
                    visits.assertCube(
                            "SELECT count(DISTINCT name), approx_distinct(line) FROM distincts WHERE channel = 'none'");
                    visits.assertCube(
                            "SELECT line, count(DISTINCT channel), count(DISTINCT dt), min(channel), max(dt) FROM distincts GROUP BY 1");
                });
        visits.hive(
                "INSERT INTO distincts (channel, name, dt) VALUES ('AIR', 'newcomer', DATE '2024-01-02'), ('AIR', 'user 5', DATE '2024-05-01')");
        visits.run("sync", "distincts");
        visits.run("gc");
        visits.assertCube("SELECT channel, count(DISTINCT name) FROM distincts GROUP BY 1");
    }

    @Test
    void sketchesStayWithinTheirError() {
        check(
                "sketches",
                "names: approx_distinct(name)\nprecise: approx_distinct(big, 0.01)\nprices: approx_percentile(price)\nquantities: approx_percentile(qty)",
                () -> {
                    List<Object> exact = visits.hive(
                                    "SELECT count(DISTINCT name), count(DISTINCT big) FROM sketches WHERE line > 5")
                            .getFirst();
                    List<Object> estimated = visits.required(
                                    Mode.ADD_ON,
                                    "SELECT approx_distinct(name), approx_distinct(big, 0.01) FROM sketches WHERE line > 5")
                            .getFirst();
                    assertThat((long) estimated.get(0)).isCloseTo((long) exact.get(0), withinPercentage(3 * 2.3));
                    assertThat((long) estimated.get(1)).isCloseTo((long) exact.get(1), withinPercentage(3 * 1.0));
                    assertThat(visits.explain(Mode.STOCK, "SELECT approx_distinct(name) FROM sketches"))
                            .contains("cube=sketches");
                    visits.assertHive("SELECT approx_distinct(name, 0.01) FROM sketches", "no measure that gives");
                    visits.assertHive("SELECT count(DISTINCT name) FROM sketches", "no measure that gives");
                    assertThat(visits.with("sessionProperties", "kylin.approximate_count_distinct:true")
                                    .explain(Mode.ADD_ON, "SELECT count(DISTINCT name) FROM sketches"))
                            .contains("cube=sketches");

                    List<Object> percentiles = visits.required(
                                    Mode.ADD_ON,
                                    "SELECT approx_percentile(price, 0.9), approx_percentile(price, ARRAY[0.1, 0.5])[2] FROM sketches WHERE line < 3")
                            .getFirst();
                    List<Object> ranks = visits.hive(
                                    "SELECT avg(if(price <= %s, 1e0, 0)), avg(if(price <= %s, 1e0, 0)) FROM sketches WHERE line < 3"
                                            .formatted(percentiles.toArray()))
                            .getFirst();

                    assertThat((double) ranks.get(0)).isBetween(0.89, 0.91);
                    assertThat((double) ranks.get(1)).isBetween(0.485, 0.515);
                    visits.assertCube(
                            "SELECT channel, approx_percentile(qty, ARRAY[0, 1]), approx_percentile(qty, 0.5) FILTER (WHERE line > 9) FROM sketches GROUP BY 1");
                });
    }

    @Test
    void varianceAndLogicFollowTrino() {
        check(
                "moments",
                "spread: stddev(qty)\nprices: variance(price)\ntaxed: bool_and(taxed)\nany: bool_or(taxed)\nknown: count(qty)",
                () -> {
                    visits.assertCubeInBothModes(
                            "SELECT channel, dt, variance(qty), var_pop(qty), stddev(qty), stddev_pop(qty), bool_and(taxed), every(taxed), bool_or(taxed), count(qty) FROM moments WHERE line = 7 GROUP BY 1, 2");
                    visits.assertCube(
                            "SELECT var_samp(price), stddev(line), variance(qty) FILTER (WHERE line = 0) FROM moments");
                });
    }

    @Test
    void retentionWorksOnCubesAndOnRawRows() {
        check("retained", "names: count(DISTINCT name)\nids: count(DISTINCT big)", () -> {
            String days = "ARRAY[DATE '2024-01-05', DATE '2024-02-09']";
            visits.assertCube(
                    "SELECT channel, intersect_count(name, dt, %1$s), intersect_count(big, line, ARRAY[1, 7, 7]), intersect_count(name, line, ARRAY[1, NULL]) FROM retained GROUP BY 1"
                            .formatted(days));
            assertThat(visits.required(
                            Mode.ADD_ON, "SELECT intersect_count(name, dt, %s) FROM retained".formatted(days)))
                    .isNotEqualTo(List.of(List.of(0L)))
                    .isEqualTo(
                            visits.hive(
                                    "SELECT count(name) FROM (SELECT name FROM retained WHERE dt = DATE '2024-01-05' INTERSECT SELECT name FROM retained WHERE dt = DATE '2024-02-09')"));
        });
    }

    @Test
    void topNAnswersOnlyWhatItCanProve() {
        String top = "SELECT %1$s, sum(%2$s) FROM tops %3$s GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT %4$d";
        Fixture approximate = visits.with("sessionProperties", "kylin.approximate_top_n:true");
        check(
                "tops",
                "buyers: top_n(sum(price), name, 10)\nratios: top_n(sum(ratio), line * 2, 10)\nsizes: top_n(sum(qty), small, 100)",
                () -> {
                    visits.assertCube(
                            top.formatted("name", "price", "WHERE dt = DATE '2024-01-07' AND channel = 'AIR'", 10));
                    visits.assertRight(top.formatted(
                            "name", "price", "WHERE dt >= DATE '2024-02-01' AND dt < DATE '2024-03-01'", 5));
                    visits.assertCube(top.formatted(
                            "small", "qty", "WHERE dt IN (DATE '2024-01-07', DATE '2024-02-07') AND line = 7", 100));
                    visits.assertCube("SELECT sum(price) FROM tops");
                    visits.assertHive(top.formatted("name", "price", "", 11), "cube tops cannot answer");
                    visits.assertHive(top.formatted("name", "price", "WHERE line < 3", 10), "do not prove");
                    visits.assertRight(top.formatted("name", "price", "WHERE dt = DATE '2024-01-07'", 5)
                            .replace("DESC", "ASC"));
                    assertThat(approximate.kylin(Mode.ADD_ON, top.formatted("name", "price", "WHERE line < 3", 10)))
                            .hasSize(10);
                });
        visits.run("refresh", "tops");
        assertThat(approximate.required(Mode.ADD_ON, top.formatted("name", "price", "WHERE line < 3", 10)))
                .hasSize(10);
        visits.assertCube(top.formatted("name", "price", "", 10));
        visits.assertCube(top.formatted("small", "qty", "WHERE channel = 'RAIL'", 50));
    }
}
