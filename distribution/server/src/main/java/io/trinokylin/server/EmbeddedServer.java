package io.trinokylin.server;

import io.trino.server.Server;
import java.io.IOException;
import java.io.OutputStream;

/** Runs Trino until its standard input closes, so that it never outlives the builder that started it. */
public final class EmbeddedServer {
    private EmbeddedServer() {}

    /** Starts the given main class or, given none, Trino as it comes. */
    public static void main(String[] args) throws ReflectiveOperationException {
        Thread.ofPlatform().daemon().name("parent-watch").start(() -> {
            try {
                System.in.transferTo(OutputStream.nullOutputStream());
            } catch (IOException e) {
                System.err.println("Lost cube-builder: " + e);
            }
            Runtime.getRuntime().halt(0);
        });
        if (args.length == 0) {
            new Server().start(Server.class.getPackage().getImplementationVersion());
        } else {
            Class.forName(args[0]).getMethod("main", String[].class).invoke(null, (Object) new String[0]);
        }
    }
}
