package io.trinokylin.builder.cli;

import io.trinokylin.builder.console.ConsoleServer;
import io.trinokylin.builder.console.Users;
import io.trinokylin.builder.job.Watcher;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Serves the web console until it is stopped. */
@Command(
        name = "console",
        description = "Serves the web console and its API, and runs the queued jobs of all projects.")
final class ConsoleCommand extends JsonCommand {
    @Option(names = "--port", paramLabel = "N", description = "0 for any free port. Default: 7070.")
    private int port = 7070;

    @Option(
            names = "--bind",
            paramLabel = "ADDRESS",
            description = "The address to listen on. Any but loopback needs TLS. Default: 127.0.0.1.")
    private InetAddress address = InetAddress.ofLiteral("127.0.0.1");

    @Option(
            names = "--keystore",
            paramLabel = "FILE",
            description = "A PEM or PKCS 12 file, for TLS. Its password, if any, is in $TRINO_KYLIN_KEYSTORE_PASSWORD.")
    private @Nullable Path keyStore;

    @Option(
            names = "--behind-tls-proxy",
            description = "Listen beyond loopback without TLS, because a proxy provides it.")
    private boolean behindTlsProxy;

    @Option(names = "--new-token", description = "Replace the token of the user admin, and print a link with it.")
    private boolean newToken;

    @Override
    public Integer call() throws InterruptedException {
        ConsoleServer.Listener listener = new ConsoleServer.Listener(
                address,
                port,
                Optional.ofNullable(keyStore),
                Optional.ofNullable(System.getenv("TRINO_KYLIN_KEYSTORE_PASSWORD")),
                behindTlsProxy);
        Users users = new Users(workspace().home());
        Consumer<Exception> log =
                failure -> CubeBuilder.report(failure, console().err());
        try (ConsoleServer server = new ConsoleServer(workspace(), users, listener, log)) {
            console()
                    .line("Its Trino is at %s."
                            .formatted(workspace().endpoint().url().get()));
            console()
                    .line(users.firstToken(newToken)
                            .map(token ->
                                    "The console is ready. This link logs you in as admin, and is shown only now:%n  %s/#token=%s"
                                            .formatted(server.url(), token))
                            .orElseGet(() ->
                                    "The console is ready at %s/ for those who have a token. If admin's is lost, start it with --new-token."
                                            .formatted(server.url())));
            new Watcher(store(), workspace().jobs(), job -> report(List.of(job)), log::accept).runQueuedJobs();
        }
        return CubeBuilder.DONE;
    }
}
