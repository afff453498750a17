package io.trinokylin.testing.benchmark;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import com.google.common.collect.Table;
import com.google.common.math.Quantiles;
import com.google.common.util.concurrent.Futures;
import io.trinokylin.builder.demo.NamedSql;
import io.trinokylin.builder.demo.Timing;
import io.trinokylin.builder.trino.Endpoint;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Times peers on the same questions. Every round draws new constants, and every answer is compared with the others for
 * those constants.
 */
final class Race {
    /** One way to get the answers: where to ask, and how each question is spelt there. */
    record Peer(Endpoint endpoint, List<NamedSql> queries) {}

    /** A digest of the rows by query and round. */
    private final Table<String, Integer, Integer> answers = HashBasedTable.create();

    /** Returns each peer's median milliseconds by query. The peers take turns at every query, and at going first. */
    List<Map<String, Double>> run(int warmUp, int rounds, Peer... peers) throws SQLException {
        List<Connection> connections = new ArrayList<>();
        List<ListMultimap<String, Double>> millis = new ArrayList<>();
        try {
            for (Peer peer : peers) {
                connections.add(peer.endpoint().connect());
                millis.add(LinkedListMultimap.create());
            }
            for (int round = -warmUp; round < rounds; round++) {
                for (int index = 0; index < peers[0].queries().size(); index++) {
                    for (int turn = 0; turn < peers.length; turn++) {
                        int peer = Math.floorMod(turn + round, peers.length);
                        NamedSql query = peers[peer].queries().get(index);
                        double time = time(connections.get(peer), query, round);
                        if (round >= 0) {
                            millis.get(peer).put(query.name(), time);
                        }
                    }
                }
            }
        } finally {
            for (Connection connection : connections) {
                connection.close();
            }
        }
        return millis.stream()
                .<Map<String, Double>>map(times ->
                        Maps.toMap(times.keySet(), name -> Quantiles.median().compute(times.get(name))))
                .toList();
    }

    private double time(Connection connection, NamedSql query, int round) throws SQLException {
        String sql =
                SsbConstants.redraw(query.sql(), new Random(Objects.hash(query.name(), round) * 0x9E3779B97F4A7C15L));
        Timing timing = Timing.of(connection, sql, 1);
        // Estimates differ by design. The tests hold them to their error.
        int digest =
                sql.contains("approx_") ? timing.rows().size() : timing.rows().hashCode();
        synchronized (answers) {
            Integer earlier = answers.put(query.name(), round, digest);
            checkState(earlier == null || earlier == digest, "The peers gave different rows for: %s", sql);
        }
        return timing.medianMillis();
    }

    /** Returns how many queries a second some clients get. */
    double throughput(Peer peer, int clients, int rounds) {
        long start = System.nanoTime();
        try (ExecutorService threads = Executors.newFixedThreadPool(clients)) {
            IntStream.range(0, clients)
                    .mapToObj(client -> threads.submit(() -> {
                        try (Connection connection = peer.endpoint().connect()) {
                            for (int round = 0; round < rounds; round++) {
                                for (NamedSql query : peer.queries()) {
                                    time(connection, query, (client + 1) * 1000 + round);
                                }
                            }
                        }
                        return client;
                    }))
                    .toList()
                    .forEach(Futures::getUnchecked);
        }
        return clients * rounds * peer.queries().size() / Bench.secondsSince(start);
    }

    /** Prints each query's times, and how many times faster the last peer is than each of the others. */
    static void report(List<String> names, List<Map<String, Double>> millis) {
        List<String> others = names.subList(0, names.size() - 1);
        Bench.header(Streams.concat(
                        Stream.of("Query"),
                        names.stream().map(name -> name + ", ms"),
                        others.stream().map(name -> name + " ÷ " + names.getLast()))
                .toArray());
        millis.getFirst()
                .keySet()
                .forEach(query -> row(query, Lists.transform(millis, times -> requireNonNull(times.get(query)))));
        row("Geometric mean", Lists.transform(millis, times -> Timing.geometricMean(times.values())));
    }

    private static void row(String name, List<Double> millis) {
        Bench.print(Streams.concat(
                        Stream.of(name),
                        millis.stream(),
                        millis.stream().limit(millis.size() - 1).map(time -> time / millis.getLast()))
                .toArray());
    }
}
