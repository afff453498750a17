package io.trinokylin.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import com.sun.net.httpserver.HttpServer;
import io.trinokylin.testing.Fixture.Mode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Isolated("It counts the running jobs of the store")
class JobsTest {
    private static final String TOTAL =
            "SELECT region, count(*) FROM sales LEFT JOIN store ON sales.store_id = store.store_id GROUP BY 1";

    /** Returns a shop whose build takes some seconds, since its measure is slow to compute. */
    private static Fixture slow(String name) {
        Fixture shop = new Fixture(name).shop();
        shop.hive(
                "INSERT INTO sales SELECT 1, 'web', CAST(orderkey AS varchar), 1, 1, DATE '2024-02-03' FROM tpch.tiny.lineitem");
        shop.apply(Fixture.shopModel() + "      slow: max(crc32(sha512(to_utf8(rpad(cust, 40000, 'x')))))\n");
        return shop;
    }

    private static List<String> runningInserts(Fixture shop, Object job) {
        return shop
                .hive(
                        "SELECT query_id FROM system.runtime.queries WHERE \"end\" IS NULL AND query LIKE '%rpad%' AND query LIKE 'INSERT%' AND source LIKE 'cube-builder job "
                                + job + " %'")
                .stream()
                .map(Object::toString)
                .toList();
    }

    private static Map<String, Object> awaitInsert(Fixture shop) {
        Fixture.eventually(
                "the build reads the fact table",
                () -> shop.json("jobs").stream()
                        .anyMatch(job -> !runningInserts(shop, job.get("id")).isEmpty()));
        return shop.json("jobs").getLast();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"Snapshot", "Build segment \\[2024-02-02", "Build segment \\[2024-01-31", "Merge 2 segments"})
    void aKilledBuilderLosesNothing(String step) {
        Fixture shop = new Fixture("killed_" + Math.abs(step.hashCode())).shop();
        shop.apply(Fixture.shopModel() + "    auto_merge: [month]\n    settings: {lease: 1s, segment_size: day}\n");
        Product.Running first = shop.start("sync");
        first.awaitOutput(Pattern.compile("(" + step + ")"));
        first.process().destroyForcibly().onExit().join();
        shop.assertRight(TOTAL);

        String id = shop.json("jobs").getFirst().get("id").toString();
        shop.run(step.startsWith("Build") ? new String[] {"resume", id} : new String[] {"sync"});
        assertThat(shop.json("jobs")).extracting(job -> job.get("status")).containsExactly("FINISHED");
        assertThat(shop.json("jobs", id).stream()
                        .mapToInt(each -> (int) each.get("source_rows"))
                        .sum())
                .isEqualTo(8);
        assertThat(shop.segments("shop"))
                .containsExactly("2024-01-30/2024-02-01", "2024-02-01/2024-02-02", "2024-02-02/2024-02-03");
        shop.assertCubeInBothModes(TOTAL);
    }

    @Test
    void sigtermCancelsTheQueryAndResumeSkipsFinishedSteps() {
        Fixture shop = slow("terminated");
        Product.Running build = shop.start("build", "shop");
        String id = awaitInsert(shop).get("id").toString();
        build.close();
        Fixture.eventually("the query has ended", () -> runningInserts(shop, id).isEmpty());
        assertThat(shop.hive(
                        "SELECT DISTINCT error_code FROM system.runtime.queries WHERE query LIKE 'INSERT%rpad%' AND source LIKE 'cube-builder job "
                                + id + " %'"))
                .containsExactly(List.of("USER_CANCELED"));
        assertThat(shop.json("jobs"))
                .singleElement()
                .satisfies(job -> assertThat(job).containsEntry("status", "ERROR"));

        assertThat(shop.attempt("resume", id).err()).contains("Build segment").doesNotContain("Snapshot");
        shop.assertCube(TOTAL);
    }

    @Test
    void discardStopsTheBuilderAndFreesItsFiles() throws IOException {
        Fixture shop = slow("discarded");
        Product.Running build = shop.start("build", "shop");
        String id = awaitInsert(shop).get("id").toString();
        Set<Path> before = cuboidFiles();
        shop.run("discard", id);
        assertThat(build.await().err()).contains("was discarded");
        assertThat(build.await().status()).isEqualTo(1);
        assertThat(runningInserts(shop, id)).isEmpty();
        assertThat(before)
                .containsAll(cuboidFiles())
                .hasSizeGreaterThan(cuboidFiles().size());
        assertThat(shop.segments("shop")).isEmpty();
        assertThat(shop.attempt("resume", id).status()).isEqualTo(2);
    }

    private static Set<Path> cuboidFiles() throws IOException {
        try (Stream<Path> files = Files.walk(Servers.HOME.resolve("data/cubes"))) {
            return files.filter(Files::isRegularFile).collect(toSet());
        }
    }

    @Test
    void repeatingARunningBuildWaitsForItAndARacingWriteIsNotCertified() {
        Fixture shop = slow("repeated");
        Product.Running first = shop.start("build", "shop");
        awaitInsert(shop);
        shop.hive("INSERT INTO sales VALUES (2, 'fax', 'z', 128, 1, DATE '2024-01-30')");
        CompletableFuture<Product.Outcome> second = CompletableFuture.supplyAsync(() -> shop.attempt("build", "shop"));
        first.await().output();
        shop.assertRight(TOTAL);
        assertThat(second.join().err()).contains("Waiting for the builder");
        assertThat(second.join().output()).contains("read 1 source rows");
        shop.assertCube(TOTAL);
    }

    @Test
    void aPartitionDroppedDuringABuildIsNotPublished() {
        Fixture shop = slow("raced");
        Product.Running build = shop.start("build", "shop");
        awaitInsert(shop);
        shop.hive("DELETE FROM sales WHERE dt = DATE '2024-01-31'");
        assertThat(build.await().err()).contains("Looking at the source again");
        shop.assertCube(TOTAL);
    }

    @Test
    void queriesRunThroughRefreshMergeAndGc() {
        Fixture shop = new Fixture("busy").shop();
        shop.run("build", "shop", "--segment-size", "day");
        List<List<Object>> expected = shop.hive(TOTAL);
        CompletableFuture<Void> actions = CompletableFuture.runAsync(() -> {
            for (String action : List.of("refresh", "merge", "refresh")) {
                shop.run(action, "shop");
                shop.run("gc");
            }
        });
        // This catalog caches nothing, so every query needs the files.
        int queries = 0;
        for (; !actions.isDone(); queries++) {
            Fixture.assertSameRows("query " + queries, shop.on("cramped").required(Mode.ADD_ON, TOTAL), expected);
        }
        actions.join();
        assertThat(queries).isPositive();
        shop.run("gc");
        assertThat(shop.json("gc", "--dry-run")).isEmpty();
        shop.on("cramped").assertCube(TOTAL);
    }

    @Test
    void watchRunsQueuedJobsAndFollowsTheSource() {
        Fixture shop = new Fixture("watched").shop();
        shop.kylin(Mode.ADD_ON, "CALL kylin_system.build_cube('shop', '2024-02-01', '2024-02-02', 'watched')");
        assertThatThrownBy(() ->
                        shop.kylin(Mode.ADD_ON, "CALL kylin_system.build_cube('shop', 'Friday', NULL, 'watched')"))
                .hasMessageContaining("is not a date");
        assertThat(shop.json("jobs")).extracting(job -> job.get("status")).containsExactly("NEW");
        try (Product.Running _ = shop.start("watch", "--interval", "1s")) {
            Fixture.eventually("all is built", () -> shop.attempt("status").status() == 0);
            assertThat(shop.segments("shop")).contains("2024-02-01/2024-02-02");
            shop.hive("INSERT INTO sales VALUES (2, 'fax', 'z', 128, 1, DATE '2024-03-01')");
            Fixture.eventually(
                    "the new day is built", () -> shop.attempt("status").status() == 0);
            shop.assertCube(TOTAL);
        }
    }

    @Test
    void aCubesJobsRunInTheOrderInWhichTheyWereQueued() {
        Fixture shop = new Fixture("in_order").shop();
        for (String action : List.of("build", "purge", "build", "purge")) {
            shop.kylin(
                    Mode.ADD_ON,
                    "CALL kylin_system.%s_cube(cube_name => 'shop', project => 'in_order')".formatted(action));
        }
        shop.run("build", "shop");
        assertThat(shop.json("jobs"))
                .extracting(job -> job.get("action") + " " + job.get("status"))
                .containsExactly(
                        "BUILD FINISHED", "PURGE FINISHED", "BUILD FINISHED", "PURGE FINISHED", "BUILD FINISHED");
        shop.assertCube(TOTAL);
    }

    @Test
    void chosenEventsAreAnnounced() throws IOException, jakarta.mail.MessagingException {
        Fixture shop = new Fixture("announced").shop();
        List<String> posted = new CopyOnWriteArrayList<>();
        HttpServer webhook =
                HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0, "/", exchange -> {
                    posted.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
                    // The body never ends.
                    exchange.sendResponseHeaders(200, 0);
                    exchange.getResponseBody().flush();
                });
        GreenMail mail = new GreenMail(new ServerSetup(0, "127.0.0.1", ServerSetup.PROTOCOL_SMTP).dynamicPort());
        webhook.start();
        mail.start();
        try {
            shop.run(
                    "settings",
                    "notify_webhook=http://127.0.0.1:" + webhook.getAddress().getPort() + "/hook",
                    "smtp_server=smtp://127.0.0.1:" + mail.getSmtp().getPort(),
                    "notify_emails=team@example.com");
            shop.run("build", "shop");
            assertThat(posted).isEmpty();
            assertThat(shop.run("settings")).contains("http://127.0.0.1/...").doesNotContain("/hook");
            shop.apply(Fixture.shopModel() + "    settings: {notify_on: [finished, error]}\n");
            shop.run("refresh", "shop");
            assertThat(posted).singleElement().asString().contains("REFRESH").contains("FINISHED");
            assertThat(mail.getReceivedMessages()[0].getSubject()).matches("FINISHED: job \\d+ on cube shop");
        } finally {
            webhook.stop(0);
            mail.stop();
        }
        Product.Outcome unreachable = shop.attempt("refresh", "shop");
        assertThat(unreachable.status()).isZero();
        assertThat(unreachable.err()).contains("could not be reached");
    }
}
