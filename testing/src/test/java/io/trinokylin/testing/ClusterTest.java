package io.trinokylin.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.trinokylin.testing.Fixture.Mode;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

@RunsBesideOthers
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
        try (Cluster cluster = new Cluster("")) {
            Fixture spread = sales.at(cluster.coordinator);
            spread.run("build", "c");
            List<String> queries = List.of(
                    "SELECT s_region, avg(lo_revenue), count(DISTINCT lo_orderpriority) FROM sales JOIN ssb.supplier ON lo_suppkey = s_suppkey GROUP BY 1 ORDER BY 2 DESC LIMIT 3",
                    "SELECT lo_orderkey, sum(lo_revenue) FROM sales GROUP BY 1",
                    "SELECT count(*) FROM sales WHERE lo_shipmode = 'none'");
            queries.forEach(sql -> spread.assertCube(sql, sales.hive(sql)));
            sales.hive("INSERT INTO sales VALUES (1, 1, 5, 'new', 'DRONE')");
            assertThat(spread.explain(Mode.ADD_ON, queries.get(1))).contains("cube=c");
            Fixture.assertSameRows(
                    "cube and Hive", spread.kylin(Mode.ADD_ON, queries.get(1)), sales.hive(queries.get(1)));
        }
    }
}
