package io.trinokylin.testing.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;

/** Stands between Trino and an HTTP server on loopback, and counts and delays the requests that only read. */
final class SlowLink implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 1000, InetAddress.getLoopbackAddress());
    private final AtomicLong requests = new AtomicLong();
    private volatile Duration delay = Duration.ZERO;

    SlowLink(int target) throws IOException {
        spawn(() -> {
            while (!listener.isClosed()) {
                Socket client = listener.accept();
                Socket server = new Socket(InetAddress.getLoopbackAddress(), target);
                spawn(() -> relay(client, server));
                spawn(() -> relay(server, client));
            }
            return listener;
        });
    }

    /** A connection that breaks ends its task, and the client sees that. */
    private static void spawn(Callable<?> task) {
        Thread.ofVirtual().start(new FutureTask<>(task));
    }

    private Socket relay(Socket from, Socket to) throws IOException, InterruptedException {
        try (from;
                to) {
            to.setTcpNoDelay(true);
            byte[] buffer = new byte[1 << 16];
            for (int length = from.getInputStream().read(buffer);
                    length > 0;
                    length = from.getInputStream().read(buffer)) {
                if (Set.of("GET /", "HEAD ").contains(new String(buffer, 0, Math.min(length, 5), UTF_8))) {
                    requests.incrementAndGet();
                    Thread.sleep(delay);
                }
                to.getOutputStream().write(buffer, 0, length);
            }
            return to;
        }
    }

    int port() {
        return listener.getLocalPort();
    }

    long requests() {
        return requests.get();
    }

    void delay(Duration added) {
        delay = added;
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
