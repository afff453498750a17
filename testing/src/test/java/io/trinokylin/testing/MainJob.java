package io.trinokylin.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Streams;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What users do first, through a builder whose server has the connector under the name {@code hive}. */
record MainJob(Product builder, Map<String, String> environment, List<String> options) {
    static final String QUERY =
            "SELECT name, count(DISTINCT clerk), sum(price) FROM shop.sales JOIN shop.nation ON nationkey = nation GROUP BY 1 ORDER BY 1";

    Product.Running start(String... command) {
        return builder.start(
                environment,
                Streams.concat(Stream.of("--catalog", "hive"), options.stream(), Stream.of(command))
                        .toArray(String[]::new));
    }

    String run(String... command) {
        return start(command).await().output();
    }

    void build() throws IOException {
        run("sql", "CREATE SCHEMA shop");
        run("sql", "CREATE TABLE shop.nation AS TABLE tpch.tiny.nation");
        run(
                "sql",
                "CREATE TABLE shop.sales WITH (format = 'PARQUET', partitioned_by = ARRAY['yr']) AS SELECT custkey % 25 nation, clerk, CAST(totalprice AS bigint) price, year(orderdate) yr FROM tpch.tiny.orders");
        run(
                "apply",
                Files.writeString(builder.home().resolve("model.yaml"), """
            model: m
            fact: shop.sales
            joins: [{table: shop.nation, condition: nation = nationkey}]
            partition: {column: yr, format: yyyy}
            cubes: [{name: c, dimensions: [name], measures: {clerks: count(DISTINCT clerk), total: sum(price)}}]""").toString());
        run("build", "c", "--segment-size", "4 years");
        assertCube();
    }

    void insert() {
        run("sql", "INSERT INTO shop.sales VALUES (17, 'new', 5, 1993), (17, 'newer', 7, 1999)");
    }

    void changeAndSync() {
        insert();
        assertThat(start("explain", QUERY).await().out()).contains("new or has changed");
        run("sync");
        run("merge", "c");
        run("gc", "--min-age", "0s");
        assertCube();
    }

    void assertCube() {
        assertThat(run("explain", QUERY)).startsWith("cube=c");
        assertThat(run("sql", "--session", "hive.cube_usage=required", QUERY))
                .contains("PERU")
                .isEqualTo(run("sql", "--session", "hive.cube_usage=off", QUERY));
    }
}
