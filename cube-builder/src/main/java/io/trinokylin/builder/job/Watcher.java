package io.trinokylin.builder.job;

import io.trinokylin.builder.Progress;
import io.trinokylin.store.db.SavedCube;
import io.trinokylin.store.db.Store;
import io.trinokylin.store.job.Job;
import io.trinokylin.store.model.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * The work that goes on by itself. One cube's trouble, or a passing one of the store or the server, does not end it.
 *
 * @param ended hears of each job that it has run
 */
public record Watcher(Store store, JobService jobs, Consumer<Job> ended, Consumer<RuntimeException> failures) {
    private static final Duration POLL = Duration.ofSeconds(1);

    /**
     * Runs a project's queued jobs, and syncs its cubes at an interval and whenever the metastore reports a change to
     * their tables. It deletes unused files at the same interval.
     */
    public void watch(String project, Duration interval, Optional<MetastoreEvents> events) throws InterruptedException {
        Set<String> due = new HashSet<>();
        for (Instant nextRound = Instant.now(); ; Thread.sleep(POLL)) {
            survive(() -> store.jobs().active(project).forEach(this::run));
            Set<TableName> changed = events.map(MetastoreEvents::changed).orElse(Set.of());
            boolean all = !Instant.now().isBefore(nextRound);
            if (all || !changed.isEmpty() || !due.isEmpty()) {
                survive(() -> {
                    List<SavedCube> cubes = store.models().cubes(project).stream()
                            .filter(cube -> all
                                    || due.contains(cube.id())
                                    || cube.model().tables().anyMatch(changed::contains))
                            .toList();
                    due.clear();
                    cubes.forEach(cube -> survive(() -> sync(cube, due)));
                });
            }
            if (all) {
                survive(jobs::collectGarbage);
            }
            nextRound = all ? Instant.now().plus(interval) : nextRound;
        }
    }

    /** A job that is at work on the cube may have looked at the source before the change, so the cube stays due. */
    private void sync(SavedCube cube, Set<String> due) {
        if (jobs.isBusy(cube)) {
            due.add(cube.id());
        } else {
            jobs.trySync(cube).ifPresent(ended);
        }
    }

    /**
     * Runs the queued and abandoned jobs of all projects, as many at a time as the settings allow, and starts none of
     * its own.
     */
    public void runQueuedJobs() throws InterruptedException {
        Set<Long> taken = ConcurrentHashMap.newKeySet();
        for (; ; Thread.sleep(POLL)) {
            survive(() -> store.projects().names().stream()
                    .flatMap(project -> store.jobs().active(project).stream())
                    .filter(job -> taken.add(job.id()))
                    .forEach(job -> Thread.ofPlatform().daemon().start(() -> {
                        run(job);
                        taken.remove(job.id());
                    })));
        }
    }

    /** Runs a job if it can start now. */
    private void run(Job job) {
        survive(() -> jobs.tryRun(job, Progress.SILENT).ifPresent(ended));
    }

    private void survive(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException e) {
            failures.accept(e);
        }
    }
}
