package io.trinokylin.testing;

import static java.util.Locale.ENGLISH;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ObjectArrays;
import com.google.common.util.concurrent.Uninterruptibles;
import io.airlift.json.JsonCodec;
import io.trino.jdbc.TrinoConnection;
import io.trinokylin.builder.demo.NamedSql;
import io.trinokylin.builder.trino.Result;
import io.trinokylin.store.Ids;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;

/** A schema and a project of one test's own, on the shared servers. */
final class Fixture {
    /** Which server a query runs on. */
    enum Mode {
        ADD_ON,
        STOCK
    }

    /** Moves a short fraction, such as 0.125, off the very point at which its rounding would flip. */
    private static final double OFF_TIES = 1 + 1e-12;

    final String name;
    private final String catalog;
    private final Map<String, String> properties;
    private final Product.Server addOn;

    Fixture(String name) {
        this(name, "kylin", Map.of(), Servers.ADD_ON);
        hive("CREATE SCHEMA " + name);
    }

    private Fixture(String name, String catalog, Map<String, String> properties, Product.Server addOn) {
        this.addOn = addOn;
        this.name = name;
        this.catalog = catalog;
        this.properties = properties;
    }

    static Fixture existing(String name) {
        return new Fixture(name, "kylin", Map.of(), Servers.ADD_ON);
    }

    /** Returns the fixture with another server in place of the one that has the add-on. */
    Fixture at(Product.Server server) {
        return new Fixture(name, catalog, properties, server);
    }

    Fixture on(String otherCatalog) {
        return new Fixture(name, otherCatalog, properties, addOn);
    }

    /** Returns the fixture with a property of the JDBC driver set, such as the user. */
    Fixture with(String property, String value) {
        return new Fixture(
                name,
                catalog,
                ImmutableMap.<String, String>builder()
                        .putAll(properties)
                        .put(property, value)
                        .buildKeepingLast(),
                addOn);
    }

    Connection connect(Mode mode, String on) throws SQLException {
        return (mode == Mode.ADD_ON ? addOn : Servers.STOCK)
                .endpoint(on)
                .with(Map.of("schema", name))
                .with(properties)
                .connect();
    }

    List<List<Object>> query(Mode mode, String on, String usage, String sql) {
        try (Connection connection = connect(mode, on);
                Statement statement = connection.createStatement()) {
            if (usage != null) {
                connection.unwrap(TrinoConnection.class).setSessionProperty(on + ".cube_usage", usage);
            }
            return Result.of(statement, sql).rows();
        } catch (SQLException e) {
            throw new IllegalStateException(e.getMessage() + "\nin " + mode + ": " + sql, e);
        }
    }

    List<List<Object>> hive(String sql) {
        return query(Mode.ADD_ON, "hive", null, sql);
    }

    List<List<Object>> kylin(Mode mode, String sql) {
        return query(mode, catalog, null, sql);
    }

    List<List<Object>> withoutCubes(String sql) {
        return query(Mode.ADD_ON, catalog, "off", sql);
    }

    List<List<Object>> required(Mode mode, String sql) {
        return query(mode, catalog, "required", sql);
    }

    String explain(Mode mode, String sql) {
        return (String) kylin(mode, "EXPLAIN " + sql).getFirst().getFirst();
    }

    /** Asserts Hive's rows, from a cube, with the add-on. */
    void assertCube(String sql) {
        assertCube(Mode.ADD_ON, sql);
    }

    void assertCube(Mode mode, String sql) {
        assertCube(mode, sql, hive(sql));
    }

    void assertCube(String sql, List<List<Object>> expected) {
        assertCube(Mode.ADD_ON, sql, expected);
    }

    /**
     * A server that knew of no model would let any query pass as required, so the plan is checked too. A contradiction
     * needs no table.
     */
    void assertCube(Mode mode, String sql, List<List<Object>> expected) {
        assertAnswer(mode, sql, required(mode, sql), expected);
        assertThat(explain(mode, sql))
                .as(mode + ": " + sql)
                .matches(plan -> plan.contains("cube=") || !plan.contains("Scan"), "reads a cube");
    }

    /** Asserts Hive's rows, from a cube, with the add-on and without. */
    void assertCubeInBothModes(String sql) {
        List<List<Object>> expected = hive(sql);
        Arrays.stream(Mode.values()).forEach(mode -> assertCube(mode, sql, expected));
    }

    /** Asserts Hive's rows in both modes, wherever they come from. */
    void assertRight(String sql) {
        List<List<Object>> expected = hive(sql);
        Arrays.stream(Mode.values()).forEach(mode -> assertAnswer(mode, sql, kylin(mode, sql), expected));
    }

    /**
     * Asserts Hive's rows in both modes, and that the add-on's server would not give them from cubes alone, for the
     * given reason.
     */
    void assertHive(String sql, String reason) {
        assertRight(sql);
        assertThatThrownBy(() -> required(Mode.ADD_ON, sql))
                .hasMessageContaining("cube_usage is required")
                .hasMessageContaining(reason);
    }

    /** Asserts that a query fails on Hive, and with the same error code with the add-on. */
    void assertFailsAsHive(String sql) {
        Function<String, Integer> code = on -> ((SQLException)
                        catchThrowable(() -> query(Mode.ADD_ON, on, null, sql)).getCause())
                .getErrorCode();
        assertThat(code.apply(catalog)).as(sql).isEqualTo(code.apply("hive"));
    }

    /** Asserts Hive's rows in both modes, and that a cube gives at least some of them with the add-on. */
    void assertPart(String sql) {
        assertRight(sql);
        assertThat(explain(Mode.ADD_ON, sql)).as(sql).contains("cube=");
    }

    /** Asserts Hive's rows, and that the add-on joins a cube's rows to a lookup that it reads from Hive. */
    void assertJoinedLive(String sql, String lookup) {
        assertCube(sql);
        assertRight(sql);
        assertThat(explain(Mode.ADD_ON, sql)).contains("table = " + catalog + ":" + name + ":" + lookup);
    }

    /** Asserts the same rows, in the order that the query asks for. */
    static void assertAnswer(Mode mode, String sql, List<List<Object>> actual, List<List<Object>> expected) {
        assertSameRows(mode + ": " + sql, actual, expected);
        assertThat(comparable(Ordering.keys(sql, actual)))
                .as("The order in %s: %s", mode, sql)
                .isEqualTo(comparable(Ordering.keys(sql, expected)));
    }

    /** Floating-point sums may differ in their order, so in their last digits. */
    static void assertSameRows(String description, List<List<Object>> actual, List<List<Object>> expected) {
        assertThat(comparable(actual).stream().sorted().toList())
                .as(description)
                .isEqualTo(comparable(expected).stream().sorted().toList());
    }

    private static List<String> comparable(List<List<Object>> rows) {
        return rows.stream()
                .map(row -> row.stream()
                        .map(value -> switch (value) {
                            case null -> "NULL";
                            case Double number -> String.format(ENGLISH, "%.9e", number * OFF_TIES + 0.0);
                            case Float number -> String.format(ENGLISH, "%.4e", number + 0.0f);
                            default -> value.getClass().getSimpleName() + ":" + value;
                        })
                        .toList()
                        .toString())
                .toList();
    }

    private String[] arguments(String... command) {
        return Stream.concat(
                        Stream.of("--server", addOn.url().toString(), "--catalog", catalog, "--project", name),
                        Arrays.stream(command))
                .toArray(String[]::new);
    }

    Product.Outcome attempt(String... command) {
        return new Product(Servers.PRODUCT, Servers.HOME).runHere(arguments(command));
    }

    String run(String... command) {
        return attempt(command).output();
    }

    /** Starts a command of the packaged builder. */
    Product.Running start(String... command) {
        return new Product(Servers.PRODUCT, Servers.HOME).start(arguments(command));
    }

    List<Map<String, Object>> json(String... command) {
        return JsonCodec.listJsonCodec(JsonCodec.mapJsonCodec(String.class, Object.class))
                .fromJson(run(ObjectArrays.concat(command, "--json")));
    }

    /** Runs an action, and returns how many rows of the fact table its job read. */
    long sourceRows(String... command) {
        return json(command).stream()
                .flatMap(job -> json("jobs", job.get("id").toString()).stream())
                .mapToLong(step -> ((Number) step.get("source_rows")).longValue())
                .sum();
    }

    List<String> segments(String cube) {
        return json("segments", cube).stream()
                .map(segment -> segment.get("from") == null ? "undated" : segment.get("from") + "/" + segment.get("to"))
                .toList();
    }

    /** Writes a model file, in which $ stands for the schema, except at the start of a JSON path. */
    String file(String yaml) {
        try {
            return Files.writeString(
                            Files.createTempFile(Servers.HOME.resolve("var"), "model", ".yaml"),
                            yaml.replaceAll("(?<!')\\$\\.", name + "."))
                    .toString();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void apply(String yaml) {
        run("apply", file(yaml));
    }

    /** Asks for models for some SQL, and returns the files that were written. */
    List<Path> recommend(String sql, String... options) {
        return recommended(
                ObjectArrays.concat(new String[] {"--queries", file(sql), "--schema", name}, options, String.class));
    }

    List<Path> recommended(String... options) {
        String out = Servers.HOME.resolve("var/" + Ids.random() + ".yaml").toString();
        return json(ObjectArrays.concat(new String[] {"recommend", "--out", out}, options, String.class)).stream()
                .filter(row -> row.get("file") != null)
                .map(row -> Path.of((String) row.get("file")))
                .distinct()
                .toList();
    }

    void applyAndBuild(List<Path> files) {
        files.forEach(file -> run("apply", "--yes", file.toString()));
        json("cubes").forEach(cube -> run("build", (String) cube.get("name")));
    }

    /** Returns the directory of one of the schema's tables, or of a partition of it. */
    Path directory(String table) {
        return Servers.HOME.resolve("data/warehouse").resolve(name).resolve(table);
    }

    /** Replaces the partitions that some rows fall in. */
    void overwrite(String table, String rows) {
        with("sessionProperties", "hive.insert_existing_partitions_behavior:OVERWRITE")
                .hive("INSERT INTO " + table + " " + rows);
    }

    /** Replaces a table with an unpartitioned one, as a nightly job would. */
    void replace(String table, String query) {
        hive("CREATE TABLE next AS " + query);
        hive("DROP TABLE " + table);
        hive("ALTER TABLE next RENAME TO " + table);
    }

    /** Applies a model, and runs a check on its cube in monthly segments, and again once they are merged. */
    void checkBeforeAndAfterMerge(String cube, String yaml, Runnable check) {
        apply(yaml);
        run("build", cube, "--segment-size", "month", "--parallel", "2");
        assertThat(segments(cube)).hasSizeGreaterThan(1);
        check.run();
        run("merge", cube);
        assertThat(segments(cube)).hasSize(1);
        check.run();
    }

    /** Creates the shop of the traps under this fixture's name, and applies its model. */
    Fixture shop() {
        NamedSql.parse(NamedSql.resource(Fixture.class, "traps/tables.sql")).stream()
                .skip(1)
                .forEach(script -> hive(script.sql().replace("hive.shop.", "")));
        apply(shopModel());
        return this;
    }

    static String shopModel() {
        return NamedSql.resource(Fixture.class, "traps/model.yaml").replace("shop.", "$.");
    }

    static void eventually(String what, BooleanSupplier condition) {
        Instant deadline = Instant.now().plusSeconds(120);
        while (!condition.getAsBoolean()) {
            assertThat(Instant.now()).as("Waiting until " + what).isBefore(deadline);
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
        }
    }
}
