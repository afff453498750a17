package io.trinokylin.testing.benchmark;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Multiset;
import com.google.common.math.Stats;
import com.google.common.primitives.Longs;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.Uninterruptibles;
import io.trinokylin.builder.demo.Timing;
import io.trinokylin.store.db.QueryLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Appends a file and syncs, 1,000 times, while eight clients query. Each answer must be that of the table after some
 * append that was under way or done during its query.
 */
final class AppendsSuite {
    private static final int APPENDS = 1000;
    private static final int CLIENTS = 8;
    private static final int HISTORY_ROWS = 1_000_000;
    private static final int ROWS = 200;
    private static final int USERS = 50_000;
    private static final int KINDS = 4;

    /** Figures are averaged over so many appends: those after the first 100, and the last. */
    private static final int WINDOW = 48;

    private static final Duration THINKING = Duration.ofMillis(800);
    private static final String QUERY =
            "SELECT kind, count(*), sum(amount), count(DISTINCT visitor) FROM stream GROUP BY 1 ORDER BY 1";

    private final Bench bench;
    private final AtomicInteger begun = new AtomicInteger();
    private final AtomicInteger done = new AtomicInteger();
    private final AtomicInteger answers = new AtomicInteger();
    private final Queue<Double> queryMillis = new ConcurrentLinkedQueue<>();
    private final List<Multiset<List<Long>>> expected = expectedAnswers();
    private volatile boolean over;

    AppendsSuite(Bench bench) {
        this.bench = bench;
    }

    /** The history has 25 rows a minute, and each append is one more minute, with new visitors. */
    private static String rows(int firstRow, int count) {
        return """
                SELECT n %% 4 kind, n amount, 'u' || CAST(IF(n < %3$d, n %% %4$d, n / 2) AS varchar) visitor, ts, date(ts) dt
                FROM (SELECT n, TIMESTAMP '2026-12-31 12:00:00.000' + (n - %3$d) / IF(n < %3$d, 25, 200) * INTERVAL '1' MINUTE ts
                      FROM (SELECT a * 200 + b n FROM UNNEST(sequence(%1$d, %2$d)) x(a), UNNEST(sequence(0, 199)) y(b)))""".formatted(firstRow / ROWS, (firstRow + count) / ROWS - 1, HISTORY_ROWS, USERS);
    }

    /** Returns the answer after each number of appends. Hive confirms the first and the last. */
    private static List<Multiset<List<Long>>> expectedAnswers() {
        long[] sums = new long[KINDS];
        List<BitSet> visitors = Stream.generate(BitSet::new).limit(KINDS).toList();
        List<Multiset<List<Long>>> all = new ArrayList<>();
        for (int row = 0; row < HISTORY_ROWS + APPENDS * ROWS; row++) {
            sums[row % KINDS] += row;
            visitors.get(row % KINDS).set(row < HISTORY_ROWS ? row % USERS : row / 2);
            int count = row + 1;
            if (count >= HISTORY_ROWS && count % ROWS == 0) {
                all.add(IntStream.range(0, KINDS)
                        .mapToObj(kind -> Longs.asList(
                                kind,
                                count / KINDS,
                                sums[kind],
                                visitors.get(kind).cardinality()))
                        .collect(ImmutableMultiset.toImmutableMultiset()));
            }
        }
        return all;
    }

    void run() throws SQLException, IOException {
        bench.execute(List.of(
                "DROP TABLE IF EXISTS stream",
                "CREATE TABLE stream WITH (format = 'PARQUET', partitioned_by = ARRAY['dt']) AS "
                        + rows(0, HISTORY_ROWS)));
        bench.use("stream", """
                {model: stream, fact: ssb.stream, partition: {column: dt}, cubes: [{name: stream, cuboids: [[kind]],
                 dimensions: [kind, {name: hour, expression: "date_trunc('hour', ts)"}],
                 measures: {amount: sum(amount), visitors: count(DISTINCT visitor)}}]}""");
        bench.manage("purge", "stream");
        bench.manage("sync", "stream");
        confirm();
        Bench.header("Appends", "Query, ms", "Sync, ms", "Cuboid files", "Store, MB");
        try (ExecutorService threads = Executors.newFixedThreadPool(CLIENTS)) {
            List<Future<Integer>> clients = IntStream.range(0, CLIENTS)
                    .mapToObj(_ -> threads.submit(this::query))
                    .toList();
            try {
                // The query log grows up to its limit, and the server warms up.
                while (answers.get() < QueryLog.KEPT && clients.stream().noneMatch(Future::isDone)) {
                    Uninterruptibles.sleepUninterruptibly(THINKING);
                }
                appendUntil(100, clients);
                double[] early = appendUntil(100 + WINDOW, clients);
                appendUntil(APPENDS / 2, clients);
                appendUntil(APPENDS - WINDOW, clients);
                double[] late = appendUntil(APPENDS, clients);
                Bench.print(
                        "Last ÷ after 100",
                        late[0] / early[0],
                        late[1] / early[1],
                        late[2] / early[2],
                        late[3] / early[3]);
            } finally {
                over = true;
            }
            clients.forEach(Futures::getUnchecked);
        }
        confirm();
        System.out.printf("%nAll %d answers were right.%n", answers.get());
    }

    private boolean isAnswer(Timing timing, int leastAppends, int mostAppends) {
        return expected.subList(leastAppends, mostAppends + 1).stream()
                .map(Object.class::cast)
                .anyMatch(timing.rows()::equals);
    }

    private void confirm() throws SQLException {
        try (Connection connection = bench.hive().connect()) {
            Timing timing = Timing.of(connection, QUERY, 1);
            checkState(isAnswer(timing, done.get(), done.get()), "Hive gave %s", timing.rows());
        }
    }

    /** Prints and returns the mean figures of the appends up to a number. */
    private double[] appendUntil(int last, List<Future<Integer>> clients) throws SQLException, IOException {
        queryMillis.clear();
        List<Double> syncMillis = new ArrayList<>();
        List<Long> files = new ArrayList<>();
        while (done.get() < last) {
            clients.stream().filter(Future::isDone).forEach(Futures::getUnchecked);
            bench.execute(List.of("INSERT INTO stream " + rows(HISTORY_ROWS + begun.getAndIncrement() * ROWS, ROWS)));
            done.incrementAndGet();
            long start = System.nanoTime();
            bench.manage("sync", "stream");
            syncMillis.add(1000 * Bench.secondsSince(start));
            try (Stream<Path> all = Files.walk(bench.product().home().resolve("data/cubes"))) {
                files.add(
                        all.filter(file -> file.toString().endsWith(".parquet")).count());
            }
        }
        double[] figures = {
            Stats.meanOf(List.copyOf(queryMillis)),
            Stats.meanOf(syncMillis),
            Stats.meanOf(files),
            (double) Files.size(bench.product().home().resolve("store.db")) / 1e6
        };
        Bench.print("to " + last, figures[0], figures[1], figures[2], figures[3]);
        return figures;
    }

    private int query() throws SQLException {
        try (Connection connection = bench.kylin("auto").connect()) {
            while (!over) {
                int least = done.get();
                Timing timing = Timing.of(connection, QUERY, 1);
                checkState(
                        isAnswer(timing, least, begun.get()),
                        "After %s appends the answer was %s",
                        least,
                        timing.rows());
                queryMillis.add(timing.medianMillis());
                answers.incrementAndGet();
                Uninterruptibles.sleepUninterruptibly(begun.get() == 0 ? Duration.ZERO : THINKING);
            }
        }
        return answers.get();
    }
}
