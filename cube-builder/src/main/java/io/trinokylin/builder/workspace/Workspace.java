package io.trinokylin.builder.workspace;

import io.trinokylin.builder.design.Profiler;
import io.trinokylin.builder.home.EmbeddedTrino;
import io.trinokylin.builder.home.Home;
import io.trinokylin.builder.home.Serving;
import io.trinokylin.builder.job.JobService;
import io.trinokylin.builder.job.MetastoreEvents;
import io.trinokylin.builder.model.ModelService;
import io.trinokylin.builder.recommend.Recommender;
import io.trinokylin.builder.source.TrinoSources;
import io.trinokylin.builder.trino.Endpoint;
import io.trinokylin.builder.trino.Trino;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.db.SavedCube;
import io.trinokylin.store.db.Store;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A home, its store, a Trino and a project. Each is opened, and the server started, when it is first needed. */
public final class Workspace implements AutoCloseable {
    private final Home home;
    private final Optional<URI> server;
    private final String catalog;
    private final String project;
    private final Optional<String> user;
    private final Consumer<String> notes;
    private @Nullable Store store;
    private @Nullable EmbeddedTrino embedded;
    private @Nullable JobService jobs;
    private @Nullable Profiler profiler;

    /** Creates a workspace. What the user should know, but is no result, goes to the notes. */
    public Workspace(
            Home home,
            Optional<URI> server,
            String catalog,
            String project,
            Optional<String> user,
            Consumer<String> notes) {
        server.filter(url -> url.getHost() == null
                        || !Set.of("http", "https").contains(String.valueOf(url.getScheme()))
                        || url.getUserInfo() != null)
                .ifPresent(_ -> {
                    throw new BadInputException(
                            "--server takes a URL like http://trino:8080, without a user or a password");
                });
        this.home = home;
        this.server = server;
        this.catalog = catalog;
        this.project = project;
        this.user = user;
        this.notes = notes;
    }

    public Home home() {
        return home;
    }

    public String project() {
        return project;
    }

    public Optional<URI> server() {
        return server;
    }

    public synchronized Store store() {
        if (store == null) {
            Store opened = unopenedStore();
            opened.open();
            store = opened;
        }
        return store;
    }

    /** Returns the store without checking its format. The caller closes it. */
    public Store unopenedStore() {
        return new Store(home.store(catalog));
    }

    public Endpoint endpoint() {
        return new Endpoint(this::url, catalog, home.connection())
                .with(user.map(name -> Map.of("user", name)).orElse(Map.of()));
    }

    private synchronized URI url() {
        if (embedded != null) {
            return embedded.url();
        }
        return server.or(() -> Serving.find(home)).orElseGet(() -> {
            notes.accept("Starting Trino. Commands are quicker while 'cube-builder serve' is running.");
            embedded = new EmbeddedTrino(home, 0, true, "embedded.log");
            return embedded.url();
        });
    }

    public Trino trino() {
        return new Trino(endpoint(), store());
    }

    public synchronized JobService jobs() {
        if (jobs == null) {
            jobs = new JobService(store(), trino(), notes);
        }
        return jobs;
    }

    /** Returns the events of the Thrift metastore that the home's catalog names, if it names one. */
    public Optional<MetastoreEvents> metastoreEvents() {
        return home.catalogProperty(catalog, "hive.metastore.uri")
                .filter(uris -> uris.startsWith("thrift:"))
                .map(uris -> new MetastoreEvents(uris, home.resolve("etc/metastore-site.xml"), notes));
    }

    public SavedCube cube(String name) {
        return store().models().cube(project, name);
    }

    public ModelService models() {
        return models(project);
    }

    public ModelService models(String inProject) {
        return new ModelService(store(), new TrinoSources(trino()), inProject);
    }

    public Recommender recommender(String inProject) {
        return new Recommender(store(), trino(), profiler(), models(inProject));
    }

    public synchronized Profiler profiler() {
        if (profiler == null) {
            profiler = new Profiler(trino());
        }
        return profiler;
    }

    @Override
    public synchronized void close() {
        Optional.ofNullable(embedded).ifPresent(EmbeddedTrino::close);
        Optional.ofNullable(store).ifPresent(Store::close);
    }
}
