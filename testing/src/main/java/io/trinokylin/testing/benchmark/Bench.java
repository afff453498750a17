package io.trinokylin.testing.benchmark;

import static java.util.Locale.ENGLISH;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ObjectArrays;
import com.google.common.io.MoreFiles;
import io.airlift.json.JsonCodec;
import io.trinokylin.builder.demo.NamedSql;
import io.trinokylin.builder.demo.Ssb;
import io.trinokylin.builder.trino.Endpoint;
import io.trinokylin.testing.Product;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A running product with the benchmark's tables. */
record Bench(Product product, Product.Server server, int warmUp) {
    static String resource(String name) {
        return NamedSql.resource(Bench.class, name);
    }

    static List<NamedSql> queries(String name) {
        return NamedSql.parse(resource(name));
    }

    Endpoint hive() {
        return server.endpoint("hive").with(Map.of("schema", Ssb.NAME));
    }

    Endpoint kylin(String usage) {
        return hive().withCatalog("kylin").with(Map.of("sessionProperties", "kylin.cube_usage:" + usage));
    }

    /** Runs a command of the builder, and returns the seconds that it took, start-up included. */
    double run(String... command) {
        long start = System.nanoTime();
        product.run(command).output();
        return secondsSince(start);
    }

    /** Runs statements on Hive, and returns the seconds that they took. */
    double execute(List<String> statements) throws SQLException {
        try (Connection connection = hive().connect()) {
            return execute(connection, statements);
        }
    }

    static double execute(Connection connection, List<String> statements) throws SQLException {
        long start = System.nanoTime();
        try (Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
        return secondsSince(start);
    }

    static double secondsSince(long start) {
        return (double) (System.nanoTime() - start) / 1e9;
    }

    /** Applies a model whose one cube has its name, and makes that the only cube that answers. */
    void use(String name, String yaml) throws IOException {
        apply(yaml);
        for (Map<String, Object> cube : list("cubes")) {
            String other = String.valueOf(cube.get("name"));
            if (other.equals(name) != Objects.equals(cube.get("state"), "ONLINE")) {
                manage(other.equals(name) ? "online" : "offline", other);
            }
        }
    }

    List<Map<String, Object>> list(String... command) {
        return JsonCodec.listJsonCodec(JsonCodec.mapJsonCodec(String.class, Object.class))
                .fromJson(manage(ObjectArrays.concat(command, "--json")));
    }

    void apply(String yaml) throws IOException {
        manage(
                "apply",
                "--yes",
                Files.writeString(product.home().resolve("var/benchmark.yaml"), yaml)
                        .toString());
    }

    /** Runs a command that is not timed, and returns its output. */
    String manage(String... command) {
        return product.runHere(command).output();
    }

    double megabytes(String cube) {
        return list("cuboids", cube).stream()
                        .mapToDouble(cuboid -> number(cuboid, "bytes"))
                        .sum()
                / 1e6;
    }

    static double number(Map<String, Object> row, String field) {
        return Double.parseDouble(String.valueOf(row.get(field)));
    }

    double tableMegabytes(String name) throws IOException {
        long bytes = 0;
        for (Path file : MoreFiles.fileTraverser().breadthFirst(table(name))) {
            bytes += Files.isRegularFile(file)
                            && !file.toString()
                                    .substring(table(name).toString().length())
                                    .contains("/.")
                    ? Files.size(file)
                    : 0;
        }
        return (double) bytes / 1e6;
    }

    Path table(String name) {
        return product.home().resolve("data/warehouse/ssb").resolve(name);
    }

    /** Prints a row of a table. */
    static void print(Object... cells) {
        System.out.println(Arrays.stream(cells)
                .map(cell -> cell instanceof Double number
                        ? String.format(ENGLISH, number < 10 ? "%.2f" : "%.1f", number)
                        : cell.toString())
                .collect(joining(" | ", "| ", " |")));
    }

    static void header(Object... cells) {
        System.out.println();
        print(cells);
        System.out.println("|" + "---|".repeat(cells.length));
    }
}
