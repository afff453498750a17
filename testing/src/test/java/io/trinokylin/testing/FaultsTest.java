package io.trinokylin.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.trinokylin.testing.Fixture.Mode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Nodes die, and the disk fills, while builds and queries run. */
@EnabledIfSystemProperty(named = "services", matches = "true", disabledReason = "bin/soak runs it")
class FaultsTest {
    private static final String TOTAL = "SELECT lo_orderkey, count(*), sum(lo_revenue) FROM sales GROUP BY 1";
    private static final String IMPATIENT = "query.remote-task.max-error-duration=3s";

    /** Returns a table with a built cube, and with another that takes some seconds to build. */
    private static Fixture sales(String name) {
        SsbTest.loaded();
        Fixture sales = new Fixture(name);
        sales.hive(
                "CREATE TABLE sales WITH (partitioned_by = ARRAY['lo_shipmode']) AS SELECT lo_orderkey, lo_revenue, lo_tax, lo_orderpriority, lo_shipmode FROM ssb.lineorder");
        sales.apply("""
            model: m
            fact: $.sales
            cubes:
              - {name: quick, dimensions: [lo_orderkey], measures: {r: sum(lo_revenue)}}
              - name: slow
                dimensions: [lo_tax]
                measures: {r: sum(lo_revenue), s: "max(crc32(sha512(to_utf8(rpad(lo_orderpriority || CAST(lo_revenue AS varchar), 40000, 'x')))))"}""");
        sales.run("build", "quick");
        return sales;
    }

    @Test
    void aRetriedTaskCountsNoRowTwice() throws IOException {
        Fixture sales = sales("retried");
        String plugins = "plugin.dir=%s,%s"
                .formatted(Servers.PRODUCT.resolve("plugin"), Servers.PRODUCT.resolve("testing/plugin"));
        try (Cluster cluster =
                new Cluster(String.join("\n", IMPATIENT, plugins, "retry-policy=TASK", "retry-initial-delay=100ms"))) {
            Fixture spread = sales.at(cluster.coordinator);
            assertThat(killDuringBuild(sales, cluster, worker -> worker).status())
                    .isZero();
            assertComplete(spread);
            spread.assertCube(TOTAL, sales.hive(TOTAL));
        }
    }

    @Test
    void aBuildThatLosesAWorkerOrTheCoordinatorCanBeResumed() throws IOException {
        Fixture sales = sales("nodes_lost");
        try (Cluster cluster = new Cluster(IMPATIENT)) {
            Product.Outcome withoutWorker = killDuringBuild(sales, cluster, worker -> worker);
            assertThat(withoutWorker.status()).isEqualTo(1);
            assertThat(withoutWorker.err()).contains("failed: ").doesNotContain("\tat ");
            Fixture.eventually(
                    "the coordinator has noticed",
                    () -> sales.at(cluster.coordinator)
                                    .hive("SELECT * FROM system.runtime.nodes WHERE state = 'active'")
                                    .size()
                            == 2);
            Product.Outcome withoutCoordinator = killDuringBuild(sales, cluster, _ -> cluster.coordinator);
            assertThat(withoutCoordinator.status()).isEqualTo(1);
            assertThat(withoutCoordinator.err())
                    .contains("Trino did not run the statement")
                    .doesNotContain("\tat ");
        }
        assertThat(sales.segments("slow")).isEmpty();
        sales.run("resume", sales.json("jobs").getLast().get("id").toString());
        assertComplete(sales);
    }

    private static void assertComplete(Fixture sales) {
        assertThat(sales.json("segments", "slow"))
                .extracting(segment -> ((Number) segment.get("source_rows")).longValue())
                .containsExactly((Long)
                        sales.hive("SELECT count(*) FROM sales").getFirst().getFirst());
        sales.assertCube("SELECT lo_tax, count(*), sum(lo_revenue) FROM sales GROUP BY 1");
    }

    private static List<List<Object>> busyNodes(Fixture cluster) {
        return cluster.hive("""
            SELECT http_uri FROM system.runtime.tasks t JOIN system.runtime.queries USING (query_id) JOIN system.runtime.nodes USING (node_id)
            WHERE query LIKE 'INSERT%' AND t.state = 'RUNNING' AND running_splits > 0 AND split_scheduled_time_ms > 300 AND NOT coordinator""");
    }

    private static Product.Server awaitBusyWorker(Cluster cluster, Fixture spread) {
        List<List<Object>> busy = new ArrayList<>();
        Fixture.eventually("a worker reads the fact table", () -> busy.addAll(busyNodes(spread)));
        return cluster.workers.stream()
                .filter(worker -> busy.contains(List.of(worker.url().toString())))
                .findFirst()
                .orElseThrow();
    }

    /**
     * Kills a node, chosen given a busy worker, while the slow cube is built. Meanwhile each query on the other cube
     * gives the right rows or fails.
     */
    private static Product.Outcome killDuringBuild(Fixture sales, Cluster cluster, UnaryOperator<Product.Server> victim)
            throws IOException {
        Product builder = Servers.home(Servers.HOME.resolveSibling("impatient"));
        Files.writeString(builder.home().resolve("etc/connection.properties"), "timeout=5s");
        Fixture spread = sales.at(cluster.coordinator).with("timeout", "5s");
        List<List<Object>> expected = sales.hive(TOTAL);
        spread.assertCube(TOTAL, expected);
        Product.Running build = builder.start(
                "--server", cluster.coordinator.url().toString(), "--project", sales.name, "build", "slow");
        CompletableFuture<Void> queries = CompletableFuture.runAsync(() -> {
            while (build.process().isAlive()) {
                try {
                    Fixture.assertSameRows(TOTAL, spread.required(Mode.ADD_ON, TOTAL), expected);
                } catch (IllegalStateException e) {
                    assertThat(e).hasCauseInstanceOf(SQLException.class);
                }
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(300));
            }
        });
        victim.apply(awaitBusyWorker(cluster, spread)).command().kill();
        queries.join();
        return build.await();
    }

    @Test
    void aFullDiskFailsTheBuildAndLeavesTheCubeAsItWas() throws IOException {
        Fixture sales = sales("disk_full");
        Product node = Cluster.node("small_disk", "");
        Path disk = Files.createDirectories(Servers.HOME.resolve("data/small"));
        Path var = node.home().resolve("var");
        Assumptions.assumeTrue(
                Service.start(var, "mount", "mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", disk.toString())
                                .running()
                                .await()
                                .status()
                        == 0,
                "Mounting a small disk needs root");
        Path catalog = node.home().resolve("etc/catalog/kylin.properties");
        Files.writeString(catalog, Files.readString(catalog).replace("local:///cubes", "local:///small"));
        try (Product.Server server = node.serve(false)) {
            Fixture small = sales.at(server);
            small.run("refresh", "quick");
            Path filler = Files.write(
                    disk.resolve("filler"),
                    new byte[(int) Files.getFileStore(disk).getUsableSpace() - 8192]);
            Product.Outcome refresh = small.attempt("refresh", "quick");
            assertThat(refresh.status()).isEqualTo(1);
            assertThat(refresh.err()).contains("Cannot write cuboid file", "No space left");
            small.assertCube(TOTAL);
            Files.delete(filler);
            small.run("resume", small.json("jobs").getLast().get("id").toString());
            small.assertCube(TOTAL);
        } finally {
            Service.start(var, "umount", "umount", disk.toString())
                    .running()
                    .await()
                    .output();
        }
    }
}
