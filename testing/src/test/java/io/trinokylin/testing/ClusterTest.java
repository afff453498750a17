package io.trinokylin.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import io.trinokylin.builder.trino.Endpoint;
import io.trinokylin.builder.trino.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** A coordinator that reads no data and two workers, as separate processes. */
class ClusterTest {
    @Test
    void buildsAndQueriesSpreadOverWorkers() throws IOException {
        SsbTest.loaded();
        Fixture sales = new Fixture("clustered");
        sales.hive(
                "CREATE TABLE sales WITH (partitioned_by = ARRAY['lo_shipmode']) AS SELECT lo_orderkey, lo_suppkey, lo_revenue, lo_orderpriority, lo_shipmode FROM ssb.lineorder");
        sales.apply("""
                model: m
                fact: $.sales
                joins: [{table: ssb.supplier, condition: lo_suppkey = s_suppkey}]
                cubes: [{name: c, dimensions: [lo_orderkey, s_region, lo_shipmode], dimension_cap: 1, measures: {r: avg(lo_revenue), p: count(DISTINCT lo_orderpriority)}}]""");
        try (Product.Server coordinator =
                node("coordinator", "node-scheduler.include-coordinator=false").serve(false)) {
            String worker = "coordinator=false\ndiscovery.uri=" + coordinator.url();
            try (Product.Server _ = node("worker1", worker).serve(true);
                    Product.Server _ = node("worker2", worker).serve(true)) {
                Endpoint cluster = coordinator.endpoint("kylin").with(Map.of("schema", sales.name));
                Fixture.eventually(
                        "the workers have joined",
                        () -> rows(cluster, "SELECT * FROM system.runtime.nodes WHERE state = 'active'")
                                        .size()
                                == 3);
                new Product(Servers.PRODUCT, Servers.HOME)
                        .run("--server", coordinator.url().toString(), "--project", sales.name, "build", "c")
                        .output();
                List<String> queries = List.of(
                        "SELECT s_region, avg(lo_revenue), count(DISTINCT lo_orderpriority) FROM sales JOIN ssb.supplier ON lo_suppkey = s_suppkey GROUP BY 1 ORDER BY 2 DESC LIMIT 3",
                        "SELECT lo_orderkey, sum(lo_revenue) FROM sales GROUP BY 1",
                        "SELECT count(*) FROM sales WHERE lo_shipmode = 'none'");
                for (String sql : queries) {
                    Fixture.assertSameRows(
                            sql,
                            rows(cluster.with(Map.of("sessionProperties", "kylin.cube_usage:required")), sql),
                            sales.hive(sql));
                }
                sales.hive("INSERT INTO sales VALUES (1, 1, 5, 'new', 'DRONE')");
                assertThat(rows(cluster, "EXPLAIN " + queries.get(1)).toString())
                        .contains("cube=c");
                Fixture.assertSameRows("cube and Hive", rows(cluster, queries.get(1)), sales.hive(queries.get(1)));
            }
        }
    }

    /** Makes a home on the shared warehouse and store, with some properties of the server replaced. */
    private static Product node(String name, String properties) throws IOException {
        Product node = Servers.home(Servers.HOME.resolveSibling(name));
        for (Path catalog : MoreFiles.listFiles(node.home().resolve("etc/catalog"))) {
            if (!Set.of("kylin.properties", "hive.properties")
                    .contains(catalog.getFileName().toString())) {
                Files.delete(catalog);
            }
        }
        Path config = node.home().resolve("etc/config.properties");
        Map<String, String> all = new TreeMap<>();
        (Files.readString(config) + properties)
                .lines()
                .filter(line -> line.matches("[\\w.-]+=.*"))
                .forEach(line -> all.put(line.split("=")[0], line));
        Files.write(config, all.values());
        Files.writeString(
                node.home().resolve("etc/catalog/kylin.properties"),
                "kylin.rollup.rows-per-split=2000",
                StandardOpenOption.APPEND);
        return node;
    }

    private static List<List<Object>> rows(Endpoint endpoint, String sql) {
        try (Connection connection = endpoint.connect();
                Statement statement = connection.createStatement()) {
            return Result.of(statement, sql).rows();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
