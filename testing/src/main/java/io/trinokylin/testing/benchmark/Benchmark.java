package io.trinokylin.testing.benchmark;

import io.trinokylin.builder.Progress;
import io.trinokylin.builder.demo.Ssb;
import io.trinokylin.testing.Product;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.logging.LogManager;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Times the packaged product beside its peers, checks that they all give the same rows, and prints Markdown tables. */
@Command(
        name = "benchmark",
        mixinStandardHelpOptions = true,
        description = "Times trino-kylin beside Hive, summary tables and DuckDB.")
public final class Benchmark implements Callable<Integer> {
    /** A group of measurements. */
    enum Suite {
        BUILD,
        QUERIES,
        FALL_THROUGH,
        DASHBOARD,
        EVENTS,
        LIVE,
        APPENDS,
        INCREMENT,
        DAYS,
        DICTIONARY,
        DESIGN,
        SIZES,
        SCALING,
        STORAGE,
        START
    }

    @Option(names = "--scale", description = "tiny, sf1 or sf10. Default: ${DEFAULT-VALUE}.")
    private String scale = "sf10";

    @Option(names = "--home", description = "Keeps the data between runs. Default: ${DEFAULT-VALUE}.")
    private Path home = Path.of(System.getProperty("java.io.tmpdir"), "trino-kylin-benchmark");

    @Option(names = "--warm-up", description = "Rounds before the fast peers are timed. Default: ${DEFAULT-VALUE}.")
    private int warmUp = 100;

    @Option(names = "--stock", description = "Leave the planner add-on out. Only FALL_THROUGH can do without it.")
    private boolean stock;

    @Parameters(paramLabel = "SUITE", description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
    private List<Suite> suites = List.of(Suite.values());

    public static void main(String[] arguments) {
        LogManager.getLogManager().reset();
        System.exit(new CommandLine(new Benchmark())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws SQLException, IOException {
        Product product = new Product(Path.of(System.getProperty("trino-kylin.product")), home.toAbsolutePath());
        try (Product.Server server = product.serve(stock)) {
            Bench bench = new Bench(product, server, warmUp);
            Ssb.load(server.endpoint("hive"), scale, Progress.SILENT);
            for (Suite suite : suites) {
                System.out.printf("%n## %s, scale %s%n", suite, scale);
                switch (suite) {
                    case BUILD -> new BuildSuites(bench).build();
                    case QUERIES -> new QuerySuites(bench).ssb();
                    case FALL_THROUGH -> new QuerySuites(bench).fallThrough();
                    case DASHBOARD -> new QuerySuites(bench).dashboard();
                    case EVENTS -> new EventsSuite(bench).run();
                    case LIVE -> new LiveSuite(bench).run();
                    case APPENDS -> new AppendsSuite(bench).run();
                    case INCREMENT -> new BuildSuites(bench).increment();
                    case DAYS -> new BuildSuites(bench).days();
                    case DICTIONARY -> new BuildSuites(bench).dictionary();
                    case SIZES -> new SizeSuites(bench).run();
                    case DESIGN -> new DesignSuite(bench).run();
                    case SCALING -> new ScalingSuite(bench).run();
                    case STORAGE -> StorageSuite.run(product);
                    case START -> new QuerySuites(bench).start();
                }
            }
        }
        return 0;
    }
}
