package io.trinokylin.builder.cli;

import io.trinokylin.builder.home.Serving;
import java.io.IOException;
import java.net.URI;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs Trino until it is stopped. */
@Command(
        name = "serve",
        description = "Runs Trino on loopback, with the catalogs kylin, hive (the same warehouse) and tpch.")
final class ServeCommand extends BaseCommand {
    @Option(names = "--port", paramLabel = "N", description = "0 for any free port. Default: 8080.")
    private int port = 8080;

    @Option(names = "--stock", description = "Leave the planner add-on out.")
    private boolean stock;

    @Override
    public Integer call() throws IOException {
        store();
        try (Serving serving = new Serving(workspace().home(), port, !stock)) {
            URI url = serving.trino().url();
            console()
                    .line("Trino is ready at %s, %s the planner add-on. Stop it with Ctrl-C."
                            .formatted(url, stock ? "without" : "with"));
            console().line("JDBC: jdbc:trino://%s/kylin".formatted(url.getAuthority()));
            throw serving.trino().awaitFailure();
        }
    }
}
