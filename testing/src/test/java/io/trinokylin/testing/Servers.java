package io.trinokylin.testing;

import static java.util.Locale.ENGLISH;

import io.trinokylin.builder.demo.NamedSql;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.function.Function;

/** Two real servers that all tests share, on one warehouse and one store: one with the add-on and one without. */
final class Servers {
    static final Path PRODUCT = Path.of(System.getProperty("trino-kylin.product"));
    static final Path HOME = Path.of("target/homes/shared").toAbsolutePath();

    static final Postgres POSTGRES = new Postgres();
    static final Product.Server ADD_ON;
    static final Product.Server STOCK;

    static {
        try {

            Product addOn = home(HOME, "");
            Product stock = home(HOME.resolveSibling("stock"));
            ADD_ON = addOn.serve(false);
            STOCK = stock.serve(true);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Servers() {}

    static Product emptyHome(Path home) throws IOException {
        return Product.empty(PRODUCT, home);
    }

    static Product home(Path home) throws IOException {
        return home(home, OwnServer.SHORT_LIVED);
    }

    private static Product home(Path home, String jvmOptions) throws IOException {
        Product product = emptyHome(home);
        product.run("models").output();
        Path catalogs = home.resolve("etc/catalog");
        for (String name : List.of("hive", "kylin")) {
            Path file = catalogs.resolve(name + ".properties");
            Files.writeString(
                    file,
                    Files.readString(file).replace("${ENV:TRINO_KYLIN_HOME}", HOME.toString())
                            + "\nhive.non-managed-table-writes-enabled=true\nhive.allow-register-partition-procedure=true\n");
        }
        String kylin = Files.readString(catalogs.resolve("kylin.properties"));
        Function<String, String> withStore =
                url -> kylin.replaceFirst("(?m)^kylin.metadata.url=.*$", "kylin.metadata.url=" + url);
        Path rules = Files.writeString(home.resolve("etc/rules.json"), NamedSql.resource(Servers.class, "rules.json"));
        Files.writeString(
                catalogs.resolve("secured.properties"), kylin + "hive.security=file\nsecurity.config-file=" + rules);
        Files.writeString(
                catalogs.resolve("impersonating.properties"),
                kylin + "fs.hadoop.enabled=true\nhive.hdfs.impersonation.enabled=true");
        for (String precision : List.of("microseconds", "nanoseconds")) {
            Files.writeString(
                    catalogs.resolve(precision + ".properties"),
                    kylin + "hive.timestamp-precision=" + precision.toUpperCase(ENGLISH));
        }
        Files.writeString(catalogs.resolve("standard.properties"), kylin + "hive.security=sql-standard");
        Files.writeString(
                catalogs.resolve("misplaced.properties"), kylin.replace("local:///cubes", "local:///elsewhere"));
        Files.writeString(catalogs.resolve("tpcds.properties"), "connector.name=tpcds");
        Files.writeString(
                catalogs.resolve("cramped.properties"),
                kylin
                        + "kylin.build.max-memory=64kB\nkylin.rollup.rows-per-split=10\nkylin.rollup.max-memory=64kB\nkylin.cache.max-size=1kB");
        Files.writeString(catalogs.resolve("shared.properties"), withStore.apply(POSTGRES.url()));
        // Trino's memory of 100,000 queries would not fit in the heap.
        Files.writeString(
                home.resolve("etc/config.properties"),
                "query.min-expire-age=30s\ntask.info.max-age=30s\n",
                StandardOpenOption.APPEND);
        OwnServer.configureJvm(product, "-Xmx3G\n" + jvmOptions);
        return product;
    }
}
