package io.trinokylin.planner;

import com.google.inject.Module;
import io.trino.server.Server;
import java.util.List;

/** Trino's server with the add-on. Name this class as {@code main-class} in launcher.properties. */
public final class KylinServer extends Server {
    /**
     * Plan nodes and optimizers are not a stable interface, so the add-on runs only on the release that it was built
     * for.
     */
    private static final String TRINO_VERSION = "483";

    public static void main(String[] args) {
        String running = Server.class.getPackage().getImplementationVersion();
        if (!TRINO_VERSION.equals(running)) {
            System.err.printf(
                    "This trino-kylin-planner was built for Trino %s, and cannot run in Trino %s.%n",
                    TRINO_VERSION, running);
            System.exit(100);
        }
        new KylinServer().start(running);
    }

    @Override
    protected Iterable<? extends Module> getAdditionalModules() {
        return List.of(new PlannerModule());
    }
}
