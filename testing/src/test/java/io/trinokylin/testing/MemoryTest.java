package io.trinokylin.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Futures;
import io.trinokylin.builder.trino.QueryException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Large lookups and large roll-ups, on a server with a heap of 1.5 GB that ends at the first OutOfMemoryError. */
@RunsBesideOthers
class MemoryTest {
    private static OwnServer home;

    @BeforeAll
    static void start() throws IOException, SQLException {
        Product product = Product.empty(
                Path.of(System.getProperty("trino-kylin.product")),
                Path.of("target/homes/small").toAbsolutePath());
        product.run("models").output();
        OwnServer.configureJvm(product, "-Xmx1536M");
        home = new OwnServer(product);
        home.hive("CREATE SCHEMA m");
    }

    @AfterAll
    static void stop() {
        home.close();
    }

    private static void build(String name, String model) throws IOException {
        home.run(
                "apply",
                Files.writeString(home.product().home().resolve(name + ".yaml"), model)
                        .toString());
        home.run("build", name);
    }

    /** Returns how many of eight queries at once succeed. The others may only be stopped by Trino's own limits. */
    private static long eightAtOnce(String sql, List<List<Object>> expected) throws SQLException {
        long succeeded;
        try (ExecutorService clients = Executors.newFixedThreadPool(8)) {
            succeeded = IntStream.range(0, 8)
                    .mapToObj(_ -> clients.submit(() -> {
                        try {
                            Fixture.assertSameRows(sql, home.query("kylin", null, sql), expected);
                            return true;
                        } catch (SQLException e) {
                            assertThat(new QueryException(e).isOutOfMemory())
                                    .as(e.toString())
                                    .isTrue();
                            return false;
                        }
                    }))
                    .toList()
                    .stream()
                    .filter(Futures::getUnchecked)
                    .count();
        }
        assertThat(home.hive("SELECT 1")).hasSize(1);
        return succeeded;
    }

    @Test
    void aWideDerivedColumn() throws IOException, SQLException {
        home.hive(
                "CREATE TABLE m.notes WITH (format = 'PARQUET') AS SELECT a * 1000 + b id, (a + b) % 5 kind, rpad(to_hex(md5(to_big_endian_64(a * 1000 + b))), 2000, to_hex(sha512(to_big_endian_64(a * 1000 + b)))) note FROM UNNEST(sequence(0, 199)) x(a), UNNEST(sequence(0, 999)) y(b)");
        home.hive("CREATE TABLE m.facts AS SELECT n * 37 note_id, n v FROM UNNEST(sequence(1, 5000)) t(n)");
        build(
                "wide",
                "{model: wide, fact: m.facts, joins: [{table: m.notes, condition: note_id = id}], cubes: [{name: wide, dimensions: [note_id], derived: [kind, note], measures: {v: sum(v)}}]}");
        home.assertCube("SELECT kind, sum(v) FROM m.facts JOIN m.notes ON note_id = id GROUP BY 1");
        for (String sql : List.of(
                "SELECT substr(note, 1, 1), sum(v) FROM m.facts JOIN m.notes ON note_id = id GROUP BY 1",
                "SELECT max(length(note)), sum(s) FROM (SELECT note, sum(v) s FROM m.facts JOIN m.notes ON note_id = id GROUP BY 1)")) {
            List<List<Object>> expected = home.hive(sql);
            Fixture.assertSameRows(sql, home.query("kylin", null, sql), expected);
            assertThat(eightAtOnce(sql, expected)).isPositive();
        }
    }

    @Test
    void percentilesOfHalfAMillionGroups() throws IOException, SQLException {
        home.hive(
                "CREATE TABLE m.calls AS SELECT a * 1000 + b g, c, (a * 7 + b * 13 + c * c * 101) % 997 v FROM UNNEST(sequence(0, 499)) x(a), UNNEST(sequence(0, 999)) y(b), UNNEST(sequence(0, 3)) z(c)");
        build(
                "calls",
                "{model: calls, fact: m.calls, cubes: [{name: calls, dimensions: [g], measures: {p: approx_percentile(v)}}]}");
        String sql =
                "SELECT count(*), sum(p), sum(p * g) FROM (SELECT g, approx_percentile(v, 0.5) p FROM m.calls GROUP BY 1)";
        home.assertCube(sql);
        assertThat(eightAtOnce(sql, home.hive(sql))).isEqualTo(8);
    }

    @Test
    void aBuildSpillsUnderASessionsLimit() throws IOException, SQLException {
        home.hive(
                "CREATE TABLE m.pairs AS SELECT a, b, a * b v FROM UNNEST(sequence(0, 1999)) x(a), UNNEST(sequence(0, 999)) y(b)");
        Path connection = home.product().home().resolve("etc/connection.properties");
        Files.writeString(connection, "sessionProperties=query_max_memory_per_node:100MB");
        try {
            home.run(
                    "apply",
                    Files.writeString(
                                    home.product().home().resolve("pairs.yaml"),
                                    "{model: pairs, fact: m.pairs, cubes: [{name: pairs, dimensions: [a, b], measures: {v: avg(v), s: stddev(v)}}]}")
                            .toString());
            Product.Outcome build = home.product().run("build", "pairs");
            assertThat(build.output() + build.err()).contains("Trying again with smaller batches");
        } finally {
            Files.delete(connection);
        }
        home.assertCube("SELECT a, sum(v) FROM m.pairs GROUP BY 1");
    }
}
