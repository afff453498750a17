package io.trinokylin.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.inject.Binder;
import io.airlift.configuration.ConfigurationAwareModule;
import io.airlift.configuration.ConfigurationFactory;
import io.trino.plugin.tpch.TpchPlugin;
import io.trino.testing.BaseConnectorSmokeTest;
import io.trino.testing.DistributedQueryRunner;
import io.trino.testing.QueryAssertions;
import io.trino.testing.QueryRunner;
import io.trino.testing.TestingConnectorBehavior;
import io.trino.testing.TestingSession;
import io.trinokylin.builder.cli.CubeBuilder;
import io.trinokylin.planner.PlannerModule;
import io.trinokylin.plugin.KylinPlugin;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * Trino's smoke test, with the Hive connector's capabilities, the add-on, and a built cube on the tables that it
 * queries.
 */
class TestKylinConnectorSmokeTest extends BaseConnectorSmokeTest {
    /** The test kit gives every node the same module, and a module that reads configuration serves only one. */
    private static final class AddOn implements ConfigurationAwareModule {
        private final ThreadLocal<ConfigurationFactory> configuration = new ThreadLocal<>();

        @Override
        public void setConfigurationFactory(ConfigurationFactory factory) {
            configuration.set(factory);
        }

        @Override
        public void configure(Binder binder) {
            PlannerModule module = new PlannerModule();
            module.setConfigurationFactory(configuration.get());
            binder.install(module);
        }
    }

    @Override
    protected QueryRunner createQueryRunner() throws Exception {
        Path home = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "home");
        String store = "jdbc:sqlite:" + home.resolve("store.db");

        QueryRunner runner = DistributedQueryRunner.builder(TestingSession.testSessionBuilder()
                        .setCatalog("kylin")
                        .setSchema("tpch")
                        .build())
                .setAdditionalModule(new AddOn())
                .build();
        runner.installPlugin(new TpchPlugin());
        runner.createCatalog("tpch", "tpch");
        runner.installPlugin(new KylinPlugin());
        runner.createCatalog(
                "kylin",
                "kylin",
                Map.of(
                        "hive.metastore",
                        "file",
                        "hive.metastore.catalog.dir",
                        "local:///warehouse",
                        "fs.local.enabled",
                        "true",
                        "local.location",
                        home.toString(),
                        "kylin.metadata.url",
                        store,
                        "kylin.storage.location",
                        "local:///cubes"));
        runner.execute("CREATE SCHEMA tpch");
        QueryAssertions.copyTpchTables(runner, "tpch", "tiny", REQUIRED_TPCH_TABLES);

        Files.writeString(
                Files.createDirectories(home.resolve("etc/catalog")).resolve("kylin.properties"),
                "kylin.metadata.url=" + store);
        Path model = Files.writeString(home.resolve("model.yaml"), """
            model: nation
            fact: tpch.nation
            joins: [{table: tpch.region, condition: nation.regionkey = region.regionkey}]
            cubes: [{name: nation, dimensions: [nation.regionkey, region.name], measures: {keys: sum(nationkey)}}]""");
        for (List<String> command : List.of(List.of("apply", model.toString()), List.of("build", "nation"))) {
            StringWriter output = new StringWriter();
            int status = CubeBuilder.run(
                    new PrintWriter(output),
                    new PrintWriter(output),
                    "--home",
                    home.toString(),
                    "--server",
                    runner.getCoordinator().getBaseUrl().toString(),
                    command.getFirst(),
                    command.getLast());
            assertThat(status).as(output.toString()).isZero();
        }
        return runner;
    }

    @Override
    protected boolean hasBehavior(TestingConnectorBehavior behavior) {
        return switch (behavior) {
            case SUPPORTS_MULTI_STATEMENT_WRITES -> true;
            case SUPPORTS_CREATE_MATERIALIZED_VIEW, SUPPORTS_TOPN_PUSHDOWN, SUPPORTS_TRUNCATE -> false;
            default -> super.hasBehavior(behavior);
        };
    }

    @Test
    void testAggregationComesFromTheCube() {
        String sql = "SELECT regionkey, sum(nationkey) FROM nation GROUP BY regionkey HAVING sum(nationkey) = 58";
        assertThat((String) computeScalar("EXPLAIN " + sql)).contains("cube=nation");
        assertQuery(sql);
    }

    @Test
    @Override
    public void testRowLevelDelete() {
        assertNeedsTransactionalTable(super::testRowLevelDelete);
    }

    @Test
    @Override
    public void testRowLevelUpdate() {
        assertNeedsTransactionalTable(super::testRowLevelUpdate);
    }

    @Test
    @Override
    public void testUpdate() {
        assertNeedsTransactionalTable(super::testUpdate);
    }

    @Test
    @Override
    public void testMerge() {
        assertNeedsTransactionalTable(super::testMerge);
    }

    private static void assertNeedsTransactionalTable(Runnable test) {
        assertThatThrownBy(test::run).hasMessageContaining("only supported for transactional tables");
    }

    @Test
    @Override
    public void testShowCreateTable() {
        assertThat((String) computeScalar("SHOW CREATE TABLE region"))
                .isEqualToIgnoringWhitespace(
                        "CREATE TABLE kylin.tpch.region (regionkey bigint, name varchar(25), comment varchar(152)) WITH (format = 'ORC')");
    }
}
