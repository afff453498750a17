package io.trinokylin.builder.cli;

import static java.util.Locale.ENGLISH;

import com.google.common.collect.Iterables;
import io.trinokylin.builder.FailedException;
import io.trinokylin.builder.Progress;
import io.trinokylin.builder.demo.NamedSql;
import io.trinokylin.builder.demo.Ssb;
import io.trinokylin.builder.demo.Timing;
import io.trinokylin.builder.home.Serving;
import io.trinokylin.builder.model.ModelService;
import io.trinokylin.builder.trino.Endpoint;
import io.trinokylin.builder.workspace.Workspace;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.job.JobRequest;
import io.trinokylin.store.job.JobStatus;
import java.net.URI;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Shows the product at work on the Star Schema Benchmark. */
@Command(
        name = "demo",
        description = "Loads the Star Schema Benchmark, builds its cube, and times each query on Hive and on the cube.")
final class DemoCommand extends BaseCommand {
    private static final int WARM_UP_ROUNDS = 10;
    private static final int RUNS = 3;

    /** The sizes of the fact table. */
    enum Scale {
        TINY,
        SF1,
        SF10
    }

    @Option(
            names = "--scale",
            paramLabel = "SCALE",
            description = "tiny (60 thousand rows), sf1 (6 million) or sf10 (60 million). Default: sf1.")
    private Scale scale = Scale.SF1;

    @Override
    public Integer call() throws SQLException {
        Workspace workspace = workspace();
        try (Progress progress = console().progress("load")) {
            Ssb.load(workspace.endpoint(), scale.name().toLowerCase(ENGLISH), progress);
        }
        ModelService.Change change = workspace.models().check("model.yaml", Ssb.model());
        if (change.old().isPresent()
                && !change.old().get().model().fact().equals(change.model().fact())) {
            throw new BadInputException(
                    "There is already a model named ssb, on other tables. Run the demo in another --project");
        }
        workspace.models().save(change);
        try (Progress progress = console().progress("build")) {
            workspace
                    .jobs()
                    .execute(workspace.cube(Ssb.NAME), JobRequest.of(JobRequest.Action.BUILD), progress)
                    .filter(job -> job.status() != JobStatus.FINISHED)
                    .ifPresent(job -> {
                        throw new FailedException(
                                "The build failed: " + job.error().orElse("it was discarded"));
                    });
        }
        compare(workspace.endpoint().with(Map.of("schema", Ssb.NAME)));
        explainNextSteps(workspace);
        return CubeBuilder.DONE;
    }

    private void compare(Endpoint endpoint) throws SQLException {
        try (Connection hive = endpoint.withCatalog("hive").connect();
                Connection cube = endpoint.with(
                                Map.of("sessionProperties", endpoint.catalog() + ".cube_usage:required"))
                        .connect()) {
            console().note("Warm up");
            for (NamedSql query : Iterables.concat(Collections.nCopies(WARM_UP_ROUNDS, Ssb.queries()))) {
                Timing.of(cube, query.sql(), 1);
            }
            console().line("%nquery  rows   Hive ms   cube ms  speed-up".formatted());
            List<Double> speedUps = new ArrayList<>();
            for (NamedSql query : Ssb.queries()) {
                Timing raw = Timing.of(hive, query.sql(), RUNS);
                Timing cubed = Timing.of(cube, query.sql(), RUNS);
                if (!raw.rows().equals(cubed.rows())) {
                    throw new FailedException("The cube's rows for %s differ from Hive's".formatted(query.name()));
                }
                speedUps.add(raw.medianMillis() / cubed.medianMillis());
                console()
                        .line(String.format(
                                ENGLISH,
                                "%-5s %5d %9.0f %9.0f %8.1fx",
                                query.name(),
                                raw.rows().size(),
                                raw.medianMillis(),
                                cubed.medianMillis(),
                                speedUps.getLast()));
            }
            console()
                    .line(String.format(
                            ENGLISH,
                            "%nThe cube gave the same rows as Hive for all %d queries, %.1f times as fast (geometric mean of medians of %d runs).",
                            speedUps.size(),
                            Timing.geometricMean(speedUps),
                            RUNS));
        }
    }

    private void explainNextSteps(Workspace workspace) {
        Optional<URI> running = workspace.server().or(() -> Serving.find(workspace.home()));
        String address = running.map(URI::getAuthority).orElse("127.0.0.1:8080");
        console().line("");
        if (running.isEmpty()) {
            console()
                    .line("To query it yourself, start the server:%n  bin/cube-builder --home %s serve"
                            .formatted(workspace.home().directory()));
        }
        console()
                .line(
                        "Connect a SQL client, with any user name and no password:%n  jdbc:trino://%1$s/%2$s/ssb%n  trino --server %1$s --catalog %2$s --schema ssb"
                                .formatted(address, workspace.endpoint().catalog()));
    }
}
