package io.trinokylin.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Futures;
import io.trinokylin.store.db.Store;
import io.trinokylin.store.db.StoreAddress;
import io.trinokylin.store.db.StoreException;
import io.trinokylin.store.job.JobRequest;
import io.trinokylin.store.job.Lease;
import io.trinokylin.testing.Fixture.Mode;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;

@RunsBesideOthers
class PostgresTest {
    private static final String TOTAL = "SELECT channel, sum(qty) FROM sales GROUP BY 1";

    @Test
    void queriesReadHiveWhileTheStoreIsDown() throws IOException, SQLException {
        Assumptions.assumeTrue(
                Postgres.binaries().isPresent() || System.getenv("CI") != null, "PostgreSQL is not installed");
        // The servers have started, though this catalog's store was not there.
        Fixture shop = new Fixture("on_postgres").on("shared");
        Servers.POSTGRES.start();
        try {
            shop.shop().run("build", "shop", "--segment-size", "day", "--parallel", "2");
            shop.run("merge", "shop");
            assertThat(shop.json("gc", "--min-age", "0s")).isNotEmpty();
            shop.assertCubeInBothModes(TOTAL);
            assertThat(shop.json("jobs")).extracting(job -> job.get("status")).containsExactly("FINISHED", "FINISHED");
            assertOneOfManyBuildersGetsTheLease();
            assertAFrozenWriterIsCutOff();

            Product.Outcome otherStore = new Product(Servers.PRODUCT, Servers.HOME.resolveSibling("another"))
                    .run(
                            "--server",
                            Servers.ADD_ON.url().toString(),
                            "--catalog",
                            "shared",
                            "apply",
                            shop.file(Fixture.shopModel()));
            assertThat(otherStore.status()).isEqualTo(2);
            assertThat(otherStore.err()).contains("uses another store");
        } finally {
            Servers.POSTGRES.stop();
        }

        shop.assertRight(TOTAL);
        assertThat(shop.explain(Mode.ADD_ON, TOTAL)).doesNotContain("cube=");
        assertThatThrownBy(() -> shop.required(Mode.ADD_ON, TOTAL))
                .hasMessageContaining("the store cannot be reached")
                .hasMessageNotContaining("hush-hush");

        Servers.POSTGRES.start();
        try {
            Fixture.eventually(
                    "the cube answers again",
                    () -> shop.explain(Mode.ADD_ON, TOTAL).contains("cube=shop"));
            shop.assertCube(TOTAL);

            try (Connection store = DriverManager.getConnection(Servers.POSTGRES.url());
                    Statement statement = store.createStatement()) {
                statement.execute("UPDATE store_info SET format_version = 99");
            }
            shop.assertRight(TOTAL);
            assertThatThrownBy(() -> shop.required(Mode.ADD_ON, TOTAL)).hasMessageContaining("format 99");
            assertThat(shop.attempt("build", "shop").err()).contains("format 99", "Upgrade trino-kylin");
        } finally {
            Servers.POSTGRES.stop();
        }
    }

    private static void assertOneOfManyBuildersGetsTheLease() {
        int builders = 4;
        try (Store store = store();
                ExecutorService threads = Executors.newFixedThreadPool(builders)) {
            for (int round = 0; round < 10; round++) {
                long job = store.jobs()
                        .submit(store.models().cube("on_postgres", "shop"), JobRequest.of(JobRequest.Action.MERGE))
                        .id();
                CyclicBarrier together = new CyclicBarrier(builders);
                List<Future<Optional<Lease>>> claims = Stream.generate(() -> threads.submit(() -> {
                            try (Store own = store()) {
                                own.open();
                                together.await();
                                return own.jobs().claim(job, Duration.ofHours(1), builders);
                            }
                        }))
                        .limit(builders)
                        .toList();
                List<Lease> leases = claims.stream()
                        .map(Futures::getUnchecked)
                        .flatMap(Optional::stream)
                        .toList();
                assertThat(leases).hasSize(1);
                store.jobs().end(leases.getFirst(), Optional.empty());
            }
        }
    }

    private static Store store() {
        return new Store(new StoreAddress(Servers.POSTGRES.url(), Optional.empty(), Optional.empty()));
    }

    /** The first writer stops between two statements of its transaction, as a paused builder would. */
    private static void assertAFrozenWriterIsCutOff() {
        try (Store store = store()) {
            CompletableFuture<Void> frozen = new CompletableFuture<>();
            CompletableFuture<Void> thawed = new CompletableFuture<>();
            CompletableFuture<Void> first = CompletableFuture.runAsync(() -> store.projects()
                    .set("frozen", Maps.transformValues(Map.of("lease", "1s"), value -> {
                        frozen.complete(null);
                        thawed.join();
                        return value;
                    })));
            frozen.join();
            store.projects().create("awake");
            thawed.complete(null);
            assertThatThrownBy(first::join).hasCauseInstanceOf(StoreException.class);
            assertThat(store.projects().names()).contains("awake");
        }
    }
}
