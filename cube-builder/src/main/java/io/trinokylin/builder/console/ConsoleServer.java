package io.trinokylin.builder.console;

import static com.google.common.base.Throwables.getRootCause;
import static java.util.Objects.requireNonNullElse;

import com.google.common.io.Resources;
import com.google.inject.CreationException;
import com.google.inject.Injector;
import com.google.inject.multibindings.Multibinder;
import io.airlift.bootstrap.Bootstrap;
import io.airlift.bootstrap.LifeCycleManager;
import io.airlift.http.server.HttpServerBinder;
import io.airlift.http.server.HttpServerInfo;
import io.airlift.http.server.HttpServerModule;
import io.airlift.jaxrs.JaxrsBinder;
import io.airlift.jaxrs.JaxrsModule;
import io.airlift.json.JsonModule;
import io.airlift.node.NodeModule;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.trace.Tracer;
import io.trinokylin.builder.workspace.Workspace;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.db.Store;
import jakarta.servlet.Filter;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Serves the page and the API. */
public final class ConsoleServer implements AutoCloseable {
    private static final List<String> LIBRARIES = List.of("lit-html", "yaml", "diff", "uplot");

    /**
     * Where and how to listen.
     *
     * @param port 0 for any free one
     * @param keyStore a PEM or PKCS 12 file, which turns TLS on
     * @param behindTlsProxy whether something else provides TLS
     */
    public record Listener(
            InetAddress address,
            int port,
            Optional<Path> keyStore,
            Optional<String> keyStorePassword,
            boolean behindTlsProxy) {
        public Listener {
            if (!address.isLoopbackAddress() && keyStore.isEmpty() && !behindTlsProxy) {
                throw new BadInputException(
                        "Beyond loopback, tokens need TLS. Give a --keystore or, if a proxy provides TLS, --behind-tls-proxy");
            }
        }

        private Map<String, String> properties() {
            Map<String, String> properties = new HashMap<>(Map.of(
                    "node.environment",
                    "console",
                    "node.bind-ip",
                    address.getHostAddress(),
                    "node.internal-address",
                    address.getHostAddress(),
                    "http-server.log.enabled",
                    "false",
                    "http-server.show-stack-trace",
                    "false",
                    "http-server.process-forwarded",
                    "ignore",
                    "http-server.stop-timeout",
                    "1s"));
            properties.put(
                    keyStore.isPresent() ? "http-server.https.port" : "http-server.http.port", Integer.toString(port));
            keyStore.ifPresent(file -> {
                properties.putAll(Map.of(
                        "http-server.http.enabled",
                        "false",
                        "http-server.https.enabled",
                        "true",
                        "http-server.https.keystore.path",
                        file.toString()));
                keyStorePassword.ifPresent(password -> properties.put("http-server.https.keystore.key", password));
            });
            return properties;
        }
    }

    private final Injector injector;

    /** Starts to listen. Failures that are no user's fault go to the log. */
    public ConsoleServer(Workspace workspace, Users users, Listener listener, Consumer<Exception> log) {
        Store store = workspace.store();
        List<Object> resources = List.of(
                new RoleCheck(store),
                new Failures(log),
                new AccountsApi(store, users),
                new TablesApi(workspace.profiler()),
                new ModelsApi(workspace),
                new CubesApi(store, workspace.jobs()),
                new JobsApi(store, workspace.jobs()),
                new QueriesApi(workspace));
        try {
            this.injector = new Bootstrap(
                            new NodeModule(), new HttpServerModule(), new JsonModule(), new JaxrsModule(), binder -> {
                                resources.forEach(
                                        JaxrsBinder.jaxrsBinder(binder).disableJsonExceptionMapper()::bindInstance);
                                binder.bind(OpenTelemetry.class).toInstance(OpenTelemetry.noop());
                                binder.bind(Tracer.class)
                                        .toInstance(OpenTelemetry.noop().getTracer("console"));
                                Multibinder.newSetBinder(binder, Filter.class)
                                        .addBinding()
                                        .toInstance(new Gate(users));
                                HttpServerBinder.httpServerBinder(binder)
                                        .bindResource("/", "io/trinokylin/builder/console/web")
                                        .withWelcomeFile("index.html");
                                LIBRARIES.forEach(name -> HttpServerBinder.httpServerBinder(binder)
                                        .bindResource("/lib/" + name, webJar(name)));
                            })
                    .setRequiredConfigurationProperties(listener.properties())
                    .doNotInitializeLogging()
                    .disableSystemProperties()
                    .disableEnvInterpolation()
                    .quiet()
                    .initialize();
        } catch (CreationException e) {
            Throwable cause = e.getErrorMessages().stream()
                    .flatMap(error -> Stream.ofNullable(error.getCause()))
                    .findFirst()
                    .orElse(e);
            throw new BadInputException("The console cannot listen on port %d: %s"
                    .formatted(listener.port(), getRootCause(cause).getMessage()));
        }
    }

    /** Returns the directory of a library's files, whose name has its version. */
    private static String webJar(String name) {
        Properties build = new Properties();
        try (InputStream input = Resources.getResource("META-INF/maven/org.webjars.npm/" + name + "/pom.properties")
                .openStream()) {
            build.load(input);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return "META-INF/resources/webjars/" + name + "/" + build.getProperty("version");
    }

    public URI url() {
        HttpServerInfo server = injector.getInstance(HttpServerInfo.class);
        return requireNonNullElse(server.getHttpsUri(), server.getHttpUri());
    }

    @Override
    public void close() {
        injector.getInstance(LifeCycleManager.class).stop();
    }
}
