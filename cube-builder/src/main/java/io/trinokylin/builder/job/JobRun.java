package io.trinokylin.builder.job;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import io.trinokylin.builder.FailedException;
import io.trinokylin.builder.Progress;
import io.trinokylin.builder.settings.Setting;
import io.trinokylin.builder.settings.Settings;
import io.trinokylin.builder.source.Surveyor;
import io.trinokylin.builder.trino.Trino;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.db.Store;
import io.trinokylin.store.db.StoreException;
import io.trinokylin.store.job.Job;
import io.trinokylin.store.job.JobStatus;
import io.trinokylin.store.job.Lease;
import io.trinokylin.store.job.LeaseLostException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;

/** One builder's turn at a job: it holds the lease, does the work, and records how that ended. */
final class JobRun implements Progress {
    private static final Duration HEARTBEAT = Duration.ofMillis(500);

    private final Store store;
    private final Job job;
    private final Lease lease;
    private final Trino trino;
    private final Settings settings;
    private final Progress listener;
    private volatile double fraction;

    JobRun(Store store, Job job, Lease lease, Trino trino, Settings settings, Progress listener) {
        this.store = store;
        this.job = job;
        this.lease = lease;
        this.trino = trino.forJob(lease, settings.get(Setting.CLIENT_TAGS));
        this.settings = settings;
        this.listener = listener;
    }

    /** Returns the job as it ended, or nothing if it was taken from this builder. */
    Optional<Job> run(Surveyor surveyor) {
        Thread onSignal = new Thread(() -> {
            end(Optional.of("The builder was stopped by a signal. Resume the job to go on"));
            trino.cancel();
        });
        Runtime.getRuntime().addShutdownHook(onSignal);
        ScheduledExecutorService heartbeat = Executors.newSingleThreadScheduledExecutor(
                Thread.ofPlatform().daemon().factory());
        ScheduledFuture<?> beats =
                heartbeat.scheduleWithFixedDelay(this::beat, HEARTBEAT.toMillis(), HEARTBEAT.toMillis(), MILLISECONDS);
        try {
            if (job.status() == JobStatus.RUNNING) {
                trino.killQueriesOf(job.id());
            }
            new JobWork(store, surveyor, job, lease, trino, settings, this).run();
            return end(Optional.empty());
        } catch (FailedException | BadInputException | StoreException | LeaseLostException e) {
            return end(Optional.of(String.valueOf(e.getMessage())));
        } catch (RuntimeException e) {
            end(Optional.of("Internal error: " + e));
            throw e;
        } finally {
            beats.cancel(false);
            heartbeat.shutdown();
            removeHook(onSignal);
        }
    }

    private static void removeHook(Thread hook) {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException shuttingDown) {
            Uninterruptibles.joinUninterruptibly(hook);
        }
    }

    private void beat() {
        try {
            store.jobs().renew(lease, settings.get(Setting.LEASE).typicalLength(), fraction);
        } catch (LeaseLostException e) {
            trino.cancel();
        } catch (StoreException e) {
            listener.step(String.valueOf(e.getMessage()));
        }
    }

    private Optional<Job> end(Optional<String> error) {
        try {
            return Optional.of(store.jobs().end(lease, error));
        } catch (LeaseLostException e) {
            return Optional.empty();
        }
    }

    @Override
    public void step(String name) {
        listener.step(name);
    }

    @Override
    public void advance(double done) {
        fraction = done;
        listener.advance(done);
    }
}
