package io.trinokylin.builder.trino;

import com.google.common.collect.ImmutableMap;
import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.function.Supplier;

/**
 * A Trino server, and the kylin catalog on it.
 *
 * @param url asked for when the first statement runs, so that a server is started only if one is needed
 * @param properties of Trino's JDBC driver, such as the user and TLS settings
 */
public record Endpoint(Supplier<URI> url, String catalog, Map<String, String> properties) {
    public Endpoint with(Map<String, String> more) {
        return new Endpoint(
                url,
                catalog,
                ImmutableMap.<String, String>builder()
                        .putAll(properties)
                        .putAll(more)
                        .buildKeepingLast());
    }

    /** Adds a name and a value to a property that is a list of them, such as {@code extraCredentials}. */
    public Endpoint adding(String property, String name, String value) {
        return with(Map.of(
                property,
                (properties.containsKey(property) ? properties.get(property) + ";" : "") + name + ":" + value));
    }

    public Endpoint withCatalog(String other) {
        return new Endpoint(url, other, properties);
    }

    public Connection connect() throws SQLException {
        URI server = url.get();
        boolean secure = "https".equals(server.getScheme());
        Properties all = new Properties();
        all.setProperty("source", "cube-builder");
        if (secure) {
            all.setProperty("SSL", "true");
        }
        all.putAll(properties);
        int defaultPort = secure ? 443 : 80;
        Connection connection = DriverManager.getConnection(
                "jdbc:trino://" + server.getHost() + ":" + (server.getPort() < 0 ? defaultPort : server.getPort()),
                all);
        connection.setCatalog(catalog);
        return connection;
    }

    @Override
    public String toString() {
        return "catalog " + catalog;
    }
}
