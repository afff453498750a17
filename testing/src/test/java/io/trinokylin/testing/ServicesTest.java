package io.trinokylin.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** The main job on real metastores and storage, with the connector under the name {@code hive}. */
@EnabledIfSystemProperty(
        named = "services",
        matches = "true",
        disabledReason = "It downloads Hadoop and Hive, and needs SeaweedFS")
class ServicesTest {
    private static final int PORT = 21_300;

    @Test
    void thriftMetastoreAndHdfs() throws IOException {
        Product product = product("hdfs");
        Path var = product.home().resolve("var");
        String hdfs = "hdfs://127.0.0.1:" + PORT;
        try (Service _ = Hadoop.hdfs(var, PORT);
                Service _ = Hadoop.metastore4(var, PORT + 1, hdfs + "/warehouse")) {
            check(
                    product,
                    "hive.metastore.uri=thrift://127.0.0.1:%d\nfs.hadoop.enabled=true\nkylin.storage.location=%s/cubes"
                            .formatted(PORT + 1, hdfs));
        }
    }

    @Test
    void s3() throws IOException {
        Product product = product("s3");
        try (Service _ = S3.start(product.home().resolve("var"), PORT + 10)) {
            check(product, """
                    hive.metastore=file
                    hive.metastore.catalog.dir=s3://lake/warehouse
                    fs.s3.enabled=true
                    s3.endpoint=http://127.0.0.1:%d
                    s3.region=us-east-1
                    s3.path-style-access=true
                    s3.aws-access-key=test
                    s3.aws-secret-key=test
                    kylin.storage.location=s3://lake/cubes""".formatted(PORT + 10));
        }
    }

    private static Product product(String name) throws IOException {
        Product product = Product.empty(
                Path.of(System.getProperty("checkout"), "target/trino-kylin"),
                Path.of("target/homes", name).toAbsolutePath());
        product.run("models").output();
        return product;
    }

    private static void check(Product product, String properties) throws IOException {
        Files.delete(product.home().resolve("etc/catalog/kylin.properties"));
        Files.writeString(
                product.home().resolve("etc/catalog/hive.properties"),
                "connector.name=kylin\nkylin.metadata.url=jdbc:sqlite:${ENV:TRINO_KYLIN_HOME}/store.db\n" + properties);
        Function<List<String>, String> run =
                command -> product.run(Stream.concat(Stream.of("--catalog", "hive"), command.stream())
                                .toArray(String[]::new))
                        .output();
        UnaryOperator<String> sql = statement -> run.apply(List.of("sql", statement));
        String query =
                "SELECT name, count(DISTINCT clerk), sum(price) FROM shop.sales JOIN shop.nation ON nationkey = nation GROUP BY 1 ORDER BY 1";
        Runnable agrees = () -> assertThat(run.apply(List.of("sql", "--session", "hive.cube_usage=required", query)))
                .contains("PERU")
                .isEqualTo(run.apply(List.of("sql", "--session", "hive.cube_usage=off", query)));
        try (Product.Server _ = product.serve(false)) {
            sql.apply("CREATE SCHEMA shop");
            sql.apply("CREATE TABLE shop.nation AS TABLE tpch.tiny.nation");
            sql.apply(
                    "CREATE TABLE shop.sales WITH (format = 'PARQUET', partitioned_by = ARRAY['yr']) AS SELECT custkey % 25 nation, clerk, CAST(totalprice AS bigint) price, year(orderdate) yr FROM tpch.tiny.orders");
            run.apply(List.of(
                    "apply",
                    Files.writeString(product.home().resolve("model.yaml"), """
                    model: m
                    fact: shop.sales
                    joins: [{table: shop.nation, condition: nation = nationkey}]
                    partition: {column: yr, format: yyyy}
                    cubes: [{name: c, dimensions: [name], measures: {clerks: count(DISTINCT clerk), total: sum(price)}}]""").toString()));
            run.apply(List.of("build", "c", "--segment-size", "4 years"));
            agrees.run();
            sql.apply("INSERT INTO shop.sales VALUES (17, 'new', 5, 1993), (17, 'newer', 7, 1999)");
            assertThat(product.run("--catalog", "hive", "explain", query).out()).contains("new or has changed");
            run.apply(List.of("sync"));
            run.apply(List.of("merge", "c"));
            run.apply(List.of("gc"));
            agrees.run();
        }
    }
}
