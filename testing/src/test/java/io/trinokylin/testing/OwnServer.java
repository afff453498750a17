package io.trinokylin.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.trino.jdbc.TrinoConnection;
import io.trinokylin.builder.trino.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** A server and a home of one test's own. */
record OwnServer(Product product, Product.Server server) implements AutoCloseable {
    /** A server that answers few queries never earns back the time of the optimizing compiler. */
    static final String SHORT_LIVED = "-XX:TieredStopAtLevel=1";

    OwnServer(Product product) {
        this(product, product.serve(false));
    }

    /** Adds options to those of a home's server. */
    static void configureJvm(Product product, String options) throws IOException {
        Files.writeString(product.home().resolve("etc/jvm.config"), options + "\n", StandardOpenOption.APPEND);
    }

    String run(String... command) {
        return product.runHere(command).output();
    }

    List<List<Object>> query(String catalog, String usage, String sql) throws SQLException {
        try (Connection connection = server.endpoint(catalog).connect();
                Statement statement = connection.createStatement()) {
            if (usage != null) {
                connection.unwrap(TrinoConnection.class).setSessionProperty(catalog + ".cube_usage", usage);
            }
            return Result.of(statement, sql).rows();
        }
    }

    List<List<Object>> hive(String sql) throws SQLException {
        return query("hive", null, sql);
    }

    void assertCube(String sql) throws SQLException {
        Fixture.assertAnswer(Fixture.Mode.ADD_ON, sql, query("kylin", "required", sql), hive(sql));
        assertThat(query("kylin", null, "EXPLAIN " + sql).toString()).contains("cube=");
    }

    void assertHive(String sql) throws SQLException {
        Fixture.assertAnswer(Fixture.Mode.ADD_ON, sql, query("kylin", null, sql), hive(sql));
        assertThatThrownBy(() -> query("kylin", "required", sql)).hasMessageContaining("cube_usage is required");
    }

    @Override
    public void close() {
        server.close();
    }
}
