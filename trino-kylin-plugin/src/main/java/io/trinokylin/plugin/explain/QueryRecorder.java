package io.trinokylin.plugin.explain;

import static io.airlift.concurrent.Threads.daemonThreadsNamed;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.inject.Inject;
import io.airlift.log.Logger;
import io.airlift.stats.CounterStat;
import io.airlift.stats.DistributionStat;
import io.airlift.stats.TimeStat;
import io.trinokylin.plugin.catalog.CubeCatalog;
import io.trinokylin.store.db.QueryLog;
import io.trinokylin.store.log.LoggedQuery;
import jakarta.annotation.PreDestroy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import org.weakref.jmx.Managed;
import org.weakref.jmx.Nested;

/**
 * Counts queries for JMX, and hands them to a background thread for the store's log. What that cannot keep up with is
 * dropped.
 */
public final class QueryRecorder {
    private static final Logger LOG = Logger.get(QueryRecorder.class);

    private final CubeCatalog catalog;
    private final BlockingQueue<LoggedQuery> pending = new ArrayBlockingQueue<>(QueryLog.KEPT);
    private final ScheduledExecutorService writer =
            Executors.newSingleThreadScheduledExecutor(daemonThreadsNamed("kylin-query-log-%s"));
    private final TimeStat hits = new TimeStat(MILLISECONDS);
    private final TimeStat partialHits = new TimeStat(MILLISECONDS);
    private final TimeStat misses = new TimeStat(MILLISECONDS);
    private final DistributionStat sourcePerMille = new DistributionStat();
    private final CounterStat matchingErrors = new CounterStat();
    private final CounterStat dropped = new CounterStat();

    @Inject
    public QueryRecorder(CubeCatalog catalog) {
        this.catalog = catalog;
        Future<?> _ = writer.scheduleWithFixedDelay(this::flush, 5, 5, SECONDS);
    }

    public void record(LoggedQuery query) {
        TimeStat times = query.answer().isEmpty() ? misses : query.reason().isEmpty() ? hits : partialHits;
        times.add((double) query.millis(), MILLISECONDS);
        query.remainderShare().ifPresent(share -> sourcePerMille.add(Math.round(share * 1000)));
        if (!pending.offer(query)) {
            dropped.update(1);
        }
    }

    public synchronized void flush() {
        List<LoggedQuery> queries = new ArrayList<>();
        try {
            if (pending.drainTo(queries) > 0) {
                catalog.store().queryLog().append(queries);
            }
        } catch (RuntimeException e) {
            dropped.update(queries.size());
            LOG.debug(e, "Cannot write the query log");
        }
    }

    @Managed
    @Nested
    public TimeStat getHits() {
        return hits;
    }

    @Managed
    @Nested
    public TimeStat getPartialHits() {
        return partialHits;
    }

    /** The thousandths of their rows that partial hits took from the source. */
    @Managed
    @Nested
    public DistributionStat getSourcePerMille() {
        return sourcePerMille;
    }

    @Managed
    @Nested
    public TimeStat getMisses() {
        return misses;
    }

    @Managed
    @Nested
    public CounterStat getDroppedLogEntries() {
        return dropped;
    }

    @Managed
    @Nested
    public CounterStat getMatchingErrors() {
        return matchingErrors;
    }

    @PreDestroy
    public void close() {
        writer.shutdownNow();
    }
}
