package io.trinokylin.builder.job;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import com.google.common.util.concurrent.Uninterruptibles;
import io.trinokylin.builder.FailedException;
import io.trinokylin.builder.Progress;
import io.trinokylin.builder.model.ModelService;
import io.trinokylin.builder.plan.Action;
import io.trinokylin.builder.plan.JobPlanner;
import io.trinokylin.builder.plan.Planned;
import io.trinokylin.builder.settings.Setting;
import io.trinokylin.builder.settings.Settings;
import io.trinokylin.builder.source.SourceCatalog;
import io.trinokylin.builder.source.SourceState;
import io.trinokylin.builder.source.Surveyor;
import io.trinokylin.builder.source.TrinoSources;
import io.trinokylin.builder.trino.Trino;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.db.SavedCube;
import io.trinokylin.store.db.Store;
import io.trinokylin.store.db.StoreException;
import io.trinokylin.store.job.Job;
import io.trinokylin.store.job.JobRequest;
import io.trinokylin.store.job.JobStatus;
import io.trinokylin.store.model.Model;
import io.trinokylin.store.segment.Segment;
import io.trinokylin.store.segment.SegmentFault;
import io.trinokylin.store.task.Task;
import io.trinokylin.store.time.Interval;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** What can be done with cubes and jobs, whoever asks. */
public final class JobService {
    private static final Duration POLL = Duration.ofMillis(250);
    private static final int DIRECTORIES_PER_CALL = 500;

    private final Store store;
    private final Trino trino;
    private final Surveyor surveyor;
    private final Notifier notifier;
    private final Consumer<String> warnings;

    /**
     * Creates the service. Things that go wrong without failing a request, such as a notification, go to the warnings.
     */
    public JobService(Store store, Trino trino, Consumer<String> warnings) {
        this.store = store;
        this.trino = trino;
        this.surveyor = new Surveyor(store);
        this.notifier = new Notifier(warnings);
        this.warnings = warnings;
    }

    /** Returns what a request would do first. A sync may merge more once that is done. */
    public List<Action> plan(SavedCube cube, JobRequest request) {
        Optional<Model.View> redefined = redefinedView(cube, request);
        if (redefined.isPresent()) {
            return List.of(new Action.Build(
                    Optional.empty(),
                    Optional.empty(),
                    List.of(),
                    "view " + redefined.get().name() + " was redefined"));
        }
        List<Segment> segments = store.segments().list(cube.id());
        JobPlanner planner = new JobPlanner(
                cube,
                segments,
                request.usesStoredFiles()
                        ? new Inspector(store, trino).verify(cube, segments).segments()
                        : Map.of(),
                request,
                Settings.of(store, cube).with(request.settings()));
        boolean sync = request.action() == JobRequest.Action.SYNC;
        List<Action> actions = Stream.concat(
                        sync ? planner.expire().stream() : Stream.empty(),
                        planner.plan(() -> survey(cube, segments, planner)).stream())
                .toList();
        return sync && actions.stream().noneMatch(Action::needsJob)
                ? Stream.concat(actions.stream(), planner.housekeeping().stream())
                        .toList()
                : actions;
    }

    /**
     * Counts the rows of the segments that are in doubt, in all projects. Returns a line for each that is not sound.
     */
    public List<String> checkDoubtedSegments() {
        Map<String, SegmentFault> faults = store.segments().faults();
        List<String> lines = new ArrayList<>();
        for (SavedCube cube : store.models().all().stream()
                .flatMap(model -> model.cubes().stream())
                .toList()) {
            for (Segment segment : store.segments().list(cube.id())) {
                if (faults.get(segment.id()) == SegmentFault.UNCHECKED) {
                    new Inspector(store, trino)
                            .recount(segment)
                            .ifPresent(reason -> lines.add(
                                    "Segment %s of cube %s in project %s answers no query until the next sync, because %s."
                                            .formatted(segment.name(), cube.name(), cube.project(), reason)));
                }
            }
        }
        return lines;
    }

    private Optional<Model.View> redefinedView(SavedCube cube, JobRequest request) {
        return cube.model().views().stream()
                .filter(_ -> request.action().readsSource())
                .filter(view -> !new TrinoSources(trino)
                        .view(view.name())
                        .map(SourceCatalog.View::sql)
                        .equals(Optional.of(view.sql())))
                .findFirst();
    }

    /** Reads the model's file again if a view that it names has changed. What that makes meaningless is retired. */
    private SavedCube followViews(SavedCube cube, JobRequest request) {
        if (redefinedView(cube, request).isPresent()) {
            reapply(cube.project(), cube.model());
        }
        return store.models().cube(cube.project(), cube.name());
    }

    /** Reads a model's file again, saves the result, and returns whether that differs. */
    private boolean reapply(String project, Model model) {
        ModelService models = new ModelService(store, new TrinoSources(trino), project);
        ModelService.Change change = models.check(
                "model " + model.name(),
                store.models().find(project, model.name()).orElseThrow().source());
        models.save(change);
        return !change.model().equals(model);
    }

    /**
     * Queues a failed job again if its model has changed on being read again. The keys and the size of a table inside a
     * view decide how it is joined, and they may no longer be what they were.
     */
    private Job retryWithViews(Job job) {
        Optional<Model> model = store.models().cubes(job.project()).stream()
                .filter(cube -> cube.name().equals(job.cube()))
                .map(SavedCube::model)
                .findFirst()
                .filter(found -> !found.views().isEmpty() && !found.joins().isEmpty());
        try {
            return job.status() == JobStatus.ERROR && model.isPresent() && reapply(job.project(), model.get())
                    ? store.jobs().resume(job.id())
                    : job;
        } catch (BadInputException | FailedException _) {
            // The job's own error says what is wrong.
            return job;
        }
    }

    private SourceState survey(SavedCube cube, List<Segment> segments, JobPlanner planner) {
        return JobWork.retrying(
                () -> surveyor.survey(new TrinoSources(trino), cube, segments, planner::concerns), Progress.SILENT);
    }

    /**
     * Carries out a request, after any equal one that is under way. Returns the job that did it, or nothing if there
     * was nothing to do.
     */
    public Optional<Job> execute(SavedCube saved, JobRequest request, Progress progress) {
        SavedCube cube = followViews(saved, request);
        List<Job> ahead = store.jobs().queue(cube.project(), cube.name());
        // An equal job stands for this request only if no other job will run after it.
        Optional<Job> same = Streams.findLast(ahead.stream())
                .filter(job -> job.request().equals(request))
                .map(job -> await(job.id(), progress));
        if (same.isPresent()
                && (same.get().status() != JobStatus.FINISHED || request.action() == JobRequest.Action.REFRESH)) {
            return same;
        }
        // What another job is about to publish may be what this request is for.
        boolean waits = same.isEmpty() && !ahead.isEmpty();
        List<Action> actions = waits ? List.of() : plan(cube, request);
        actions.stream().filter(action -> !action.needsJob()).forEach(action -> warnings.accept(action.reason()));
        return !waits && actions.stream().noneMatch(Action::needsJob)
                ? same
                : Optional.of(await(store.jobs().submit(cube, request).id(), progress));
    }

    /** Runs a job, or waits for whoever does, and returns it once it has stopped. */
    public Job await(long id, Progress progress) {
        boolean announced = false;
        for (Job job = store.jobs().get(id); ; job = store.jobs().get(id)) {
            if (!job.status().active()) {
                return job;
            }
            // The jobs ahead of it may have no builder.
            Job next = store.jobs().queue(job.project(), job.cube()).stream()
                    .findFirst()
                    .orElse(job);
            if (tryRun(next, progress).isEmpty()) {
                if (!announced) {
                    progress.step(
                            job.status() == JobStatus.RUNNING
                                    ? "Waiting for the builder that is running job " + id
                                    : "Job %d is waiting for other jobs".formatted(id));
                }
                announced = true;
                progress.advance(job.progress());
                Uninterruptibles.sleepUninterruptibly(POLL);
            }
        }
    }

    public boolean isBusy(SavedCube cube) {
        return !store.jobs().queue(cube.project(), cube.name()).isEmpty();
    }

    /** Queues a request for whoever runs the project's jobs. Returns nothing if there is nothing to do. */
    public Optional<Job> submit(SavedCube saved, JobRequest request) {
        SavedCube cube = followViews(saved, request);
        request.range(cube.model());
        return !isBusy(cube) && plan(cube, request).stream().noneMatch(Action::needsJob)
                ? Optional.empty()
                : Optional.of(store.jobs().submit(cube, request));
    }

    /** Returns what is stale or not built. */
    public List<Planned> stale(SavedCube cube) {
        return plan(cube, JobRequest.of(JobRequest.Action.SYNC)).stream()
                .filter(action -> action instanceof Action.Build
                        || action instanceof Action.Update
                        || action instanceof Action.Skip)
                .map(action -> new Planned(cube, action))
                .toList();
    }

    /** Syncs a cube if it needs it. */
    public Optional<Job> trySync(SavedCube cube) {
        return submit(cube, JobRequest.of(JobRequest.Action.SYNC)).flatMap(job -> tryRun(job, Progress.SILENT));
    }

    /** Runs a job if it can start now, and returns it as it ended. */
    public Optional<Job> tryRun(Job job, Progress progress) {
        Settings settings = settings(job);
        Optional<Job> ended = store.jobs()
                .claim(job.id(), settings.get(Setting.LEASE).typicalLength(), settings.get(Setting.MAX_RUNNING_JOBS))
                .flatMap(lease -> new JobRun(store, job, lease, trino, settings, progress).run(surveyor))
                .map(this::retryWithViews);
        if (job.request().action() == JobRequest.Action.SYNC
                && ended.filter(result -> result.status() == JobStatus.FINISHED).isPresent()) {
            collectGarbage();
        }
        ended.filter(result -> !result.status().active()).ifPresent(result -> notifier.announce(result, settings));
        return ended;
    }

    private Settings settings(Job job) {
        return store.models().cubes(job.project()).stream()
                .filter(cube -> cube.name().equals(job.cube()))
                .findFirst()
                .map(saved -> Settings.of(store, saved))
                .orElseGet(() -> Settings.of(store, job.project()))
                .with(job.request().settings());
    }

    /** Ends a job for good, stops its queries, and deletes the files that it did not publish. */
    public Job discard(long id) {
        boolean repeated = store.jobs().get(id).status() == JobStatus.DISCARDED;
        Job job = store.jobs().discard(id);
        List<String> unpublished = store.directories().garbage(Instant.EPOCH, Optional.of(id));
        if (!unpublished.isEmpty()) {
            trino.killQueriesOf(id);
            delete(unpublished);
        }
        if (!repeated) {
            notifier.announce(job, settings(job));
        }
        return job;
    }

    /**
     * Returns the directories that no segment, job or query of the server can need, and that have been unused for so
     * long.
     */
    public List<String> garbage(Duration minAge) {
        Instant now = Instant.now();
        List<String> candidates = store.directories().garbage(now.minus(minAge), Optional.empty());
        if (candidates.isEmpty()) {
            return candidates;
        }
        return store.directories()
                .garbage(now.minus(Comparators.max(minAge, trino.longestRunningQuery())), Optional.empty());
    }

    /** Deletes what has been unused for as long as any project asks. A failure is only a warning. */
    public void collectGarbage() {
        try {
            Duration usual = store.address().embedded() ? Duration.ofMinutes(1) : Duration.ofDays(1);
            delete(garbage(store.models().all().stream()
                    .flatMap(model -> model.cubes().stream())
                    .map(cube -> Settings.of(store, cube)
                            .get(Setting.KEEP_UNUSED)
                            .map(Interval::typicalLength)
                            .orElse(usual))
                    .max(Comparator.naturalOrder())
                    .orElse(usual)));
        } catch (FailedException | BadInputException | StoreException e) {
            warnings.accept("Unused files could not be deleted: " + e.getMessage());
        }
    }

    public void delete(List<String> directories) {
        for (List<String> batch : Lists.partition(directories, DIRECTORIES_PER_CALL)) {
            trino.query(Task.delete(batch), "CALL " + Task.table(Task.DELETE) + "()");
            store.directories().forget(batch);
        }
    }
}
