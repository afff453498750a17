package io.trinokylin.builder.job;

import com.google.common.base.Suppliers;
import com.google.common.util.concurrent.AtomicDouble;
import com.google.common.util.concurrent.AtomicDoubleArray;
import io.trinokylin.builder.FailedException;
import io.trinokylin.builder.Progress;
import io.trinokylin.builder.plan.Action;
import io.trinokylin.builder.plan.JobPlanner;
import io.trinokylin.builder.settings.Setting;
import io.trinokylin.builder.settings.Settings;
import io.trinokylin.builder.source.SourceChangedException;
import io.trinokylin.builder.source.SourceState;
import io.trinokylin.builder.source.Surveyor;
import io.trinokylin.builder.source.TrinoSources;
import io.trinokylin.builder.trino.QueryException;
import io.trinokylin.builder.trino.Trino;
import io.trinokylin.store.db.SavedCube;
import io.trinokylin.store.db.Store;
import io.trinokylin.store.job.Job;
import io.trinokylin.store.job.JobRequest;
import io.trinokylin.store.job.Lease;
import io.trinokylin.store.model.ModelExpression;
import io.trinokylin.store.model.RowFilter;
import io.trinokylin.store.model.TableName;
import io.trinokylin.store.segment.Segment;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Carries out a job's request, while someone else keeps its lease alive. */
final class JobWork {
    private static final int ATTEMPTS = 3;

    private final Store store;
    private final Surveyor surveyor;
    private final Job job;
    private final Lease lease;
    private final Trino trino;
    private final Settings settings;
    private final Progress progress;
    private final Inspector inspector;
    private volatile boolean buildsTiers;
    /** The failures that concern one segment, and so do not stop the work on others. */
    private final Queue<RuntimeException> setbacks = new ConcurrentLinkedQueue<>();

    private final Set<String> outdated = ConcurrentHashMap.newKeySet();

    JobWork(Store store, Surveyor surveyor, Job job, Lease lease, Trino trino, Settings settings, Progress progress) {
        this.store = store;
        this.surveyor = surveyor;
        this.job = job;
        this.lease = lease;
        this.trino = trino;
        this.settings = settings;
        this.progress = progress;
        this.inspector = new Inspector(store, trino);
    }

    void run() {
        retrying(
                () -> {
                    attempt();
                    return job;
                },
                progress);
    }

    /** Tries again a few times if the source changes under the work. */
    static <T> T retrying(Supplier<T> work, Progress progress) {
        for (int attempt = 1; ; attempt++) {
            try {
                return work.get();
            } catch (SourceChangedException | QueryException e) {
                if (attempt == ATTEMPTS || (e instanceof QueryException failure && !failure.suggestsSourceChange())) {
                    throw e;
                }
                progress.step(e.getMessage() + ". Looking at the source again");
            }
        }
    }

    private void attempt() {
        SavedCube cube = store.models().cube(job.project(), job.cube());
        setbacks.clear();
        TrinoSources sources = new TrinoSources(trino);
        List<Segment> segments = store.segments().list(cube.id());
        Inspector.Damage damage = job.request().usesStoredFiles()
                ? inspector.verify(cube, segments)
                : new Inspector.Damage(Map.of(), false);
        if (damage.dictionary()) {
            store.dictionaries().discard(lease, cube);
        }
        Map<String, String> damaged = damage.segments();
        Supplier<JobPlanner> planner = () ->
                new JobPlanner(cube, store.segments().list(cube.id(), segments), damaged, job.request(), settings);
        Supplier<SourceState> source =
                Suppliers.memoize(() -> surveyor.survey(sources, cube, segments, planner.get()::concerns));
        Supplier<Snapshots> snapshots = Suppliers.memoize(() -> {
            checkForms(sources, cube);
            checkUnrestricted(sources, cube, cube.model().fact(), cube.model().factAlias());
            cube.model().joins().forEach(join -> checkUnrestricted(sources, cube, join.table(), join.alias()));
            // A refresh also replaces damage that no query has met yet, so it reuses no file.
            List<Segment> reusable = job.request().action() == JobRequest.Action.REFRESH
                    ? List.of()
                    : segments.stream()
                            .filter(segment -> !damaged.containsKey(segment.id()))
                            .toList();
            return new Snapshots(
                    new Passes(store, lease, trino, stepsOnly()),
                    cube,
                    source.get(),
                    reusable,
                    settings.get(Setting.MAX_LOOKUP_ROWS));
        });
        Function<Passes, FactPass> facts = passes ->
                new FactPass(passes, cube, source.get(), snapshots.get(), new CubeDictionaries(store, lease, cube));
        buildsTiers = planner.get().buildsTiers();
        boolean sync = job.request().action() == JobRequest.Action.SYNC;
        if (sync) {
            execute(cube, planner.get().expire(), facts);
        }
        execute(cube, planner.get().plan(source), facts);
        for (List<Action> round = sync ? planner.get().housekeeping() : List.of();
                !round.isEmpty();
                round = planner.get().housekeeping()) {
            execute(cube, round, facts);
        }
        if (!setbacks.isEmpty()) {
            throw setbacks.element();
        }
    }

    private static void checkUnrestricted(TrinoSources sources, SavedCube cube, TableName table, String alias) {
        sources.checkUnrestricted(table, cube.model().columns(cube.cube(), alias));
    }

    /**
     * The stored form must be what this server makes of the SQL, or cuboids would hold one thing under the name of
     * another.
     */
    private static void checkForms(TrinoSources sources, SavedCube cube) {
        Optional<String> changed = Stream.concat(
                        cube.cube().expressions().stream()
                                .filter(expression -> expression.asColumn().isEmpty()
                                        && !sources.capture(expression.sql(), expression.columns())
                                                .equals(expression.tree()))
                                .map(ModelExpression::sql),
                        cube.model().filter().stream()
                                .filter(filter -> !sources.captureFilter(filter.sql(), filter.columns())
                                        .equals(filter.restrictions()))
                                .map(RowFilter::sql))
                .findFirst();
        if (changed.isPresent()) {
            throw new FailedException(
                    "Trino now reads %s differently than when model %s was applied. Apply the model again"
                            .formatted(changed.get(), cube.model().name()));
        }
    }

    private void execute(SavedCube cube, List<Action> actions, Function<Passes, FactPass> facts) {
        for (Action action : actions) {
            if (action instanceof Action.Build build) {
                build.replaced().ifPresent(segment -> outdated.add(segment.id()));
            } else if (action instanceof Action.Update update) {
                outdated.add(update.segment().id());
            }
        }
        AtomicDoubleArray done = new AtomicDoubleArray(actions.size());
        AtomicDouble total = new AtomicDouble();
        AtomicReference<@Nullable RuntimeException> failure = new AtomicReference<>();
        try (ExecutorService threads = Executors.newFixedThreadPool(settings.get(Setting.PARALLEL_SEGMENTS))) {
            IntStream.range(0, actions.size())
                    .forEach(index -> threads.execute(() -> {
                        Progress own = share(fraction -> progress.advance(total.addAndGet(
                                        Math.max(0, fraction - done.getAndAccumulate(index, fraction, Math::max)))
                                / actions.size()));
                        try {
                            if (failure.get() == null) {
                                execute(cube, actions.get(index), new Passes(store, lease, trino, own), facts);
                                own.advance(1);
                            }
                        } catch (SegmentSkippedException e) {
                            setbacks.add(e);
                        } catch (QueryException e) {
                            if (e.isSourceError() && !(actions.get(index) instanceof Action.Merge)) {
                                setbacks.add(e);
                            } else {
                                failure.compareAndSet(null, e);
                            }
                        } catch (RuntimeException | Error e) {
                            failure.compareAndSet(
                                    null, e instanceof RuntimeException known ? known : new IllegalStateException(e));
                        }
                    }));
        }
        RuntimeException first = failure.get();
        if (first != null) {
            throw first;
        }
    }

    private void execute(SavedCube cube, Action action, Passes passes, Function<Passes, FactPass> facts) {
        switch (action) {
            case Action.Build build ->
                publish(
                        cube,
                        build.replaced().stream().toList(),
                        facts.apply(passes).build(build.range(), build.cuboids()));
            case Action.Update update ->
                publish(
                        cube,
                        List.of(update.segment()),
                        new SegmentUpdate(facts.apply(passes), update.segment(), update.cuboids()).run());
            case Action.Merge merge -> publish(cube, merge.segments(), SegmentMerge.run(passes, cube, merge));
            case Action.Replace replace -> store.segments().publish(lease, cube, replace.removed(), replace.added());
            case Action.Skip skip -> {
                if (skip.fails()) {
                    throw new SegmentSkippedException(skip.reason());
                }
            }
        }
    }

    private synchronized void publish(SavedCube cube, List<Segment> replaced, Segment built) {
        Segment segment = inspector.checkRows(built, replaced);
        if (!cube.cube().extended().isEmpty()) {
            // A segment that is about to be rebuilt may hold what the source no longer does.
            ExtendedColumns.check(
                    trino,
                    cube.cube(),
                    Stream.concat(
                                    store.segments().list(cube.id()).stream()
                                            .filter(other -> !outdated.contains(other.id())),
                                    Stream.of(segment))
                            .toList());
        }
        boolean tiered = replaced.isEmpty() ? buildsTiers : replaced.stream().allMatch(Segment::tiered);
        store.segments().publish(lease, cube, replaced, List.of(tiered ? segment.asTiered() : segment));
    }

    private Progress stepsOnly() {
        return share(_ -> {});
    }

    /** Returns a view of the job's progress that tells someone else of the fractions. */
    private Progress share(DoubleConsumer fractions) {
        return new Progress() {
            @Override
            public void step(String name) {
                progress.step(name);
            }

            @Override
            public void advance(double fraction) {
                fractions.accept(fraction);
            }
        };
    }
}
