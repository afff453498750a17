package io.trinokylin.builder.cli;

import io.trinokylin.builder.FailedException;
import io.trinokylin.builder.job.Watcher;
import io.trinokylin.builder.plan.Planned;
import io.trinokylin.builder.workspace.Workspace;
import io.trinokylin.store.db.SavedCube;
import io.trinokylin.store.job.JobRequest;
import io.trinokylin.store.time.Interval;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that keep cubes current. */
final class SyncCommands {
    private SyncCommands() {}

    private static List<SavedCube> cubes(Workspace workspace, @Nullable String name) {
        List<SavedCube> cubes =
                name == null ? workspace.store().models().cubes(workspace.project()) : List.of(workspace.cube(name));
        if (cubes.isEmpty()) {
            throw new FailedException("Project %s has no models in %s. Check --home and --project, or apply a model"
                    .formatted(workspace.project(), workspace.store().address()));
        }
        return cubes;
    }

    @Command(name = "sync", description = "Builds what is new, updates what changed, merges and expires, once.")
    static final class Sync extends ActionCommand {
        @Parameters(paramLabel = "CUBE", arity = "0..1", description = "Default: all of the project's.")
        private @Nullable String cube;

        @Mixin
        private SegmentCommands.Tuning tuning;

        @Override
        public Integer call() {
            return run(
                    cubes(workspace(), cube),
                    new JobRequest(
                            JobRequest.Action.SYNC, Optional.empty(), Optional.empty(), List.of(), tuning.settings()));
        }
    }

    @Command(name = "status", description = "Lists what is stale or not built, and exits with 1 if anything is.")
    static final class Status extends JsonCommand {
        @Parameters(paramLabel = "CUBE", arity = "0..1", description = "Default: all of the project's.")
        private @Nullable String cube;

        @Override
        public Integer call() {
            List<Planned> stale = cubes(workspace(), cube).stream()
                    .flatMap(saved -> workspace().jobs().stale(saved).stream())
                    .toList();
            if (stale.isEmpty() && !json) {
                console().line("Current.");
            } else {
                print(Planned.LISTING, stale);
            }
            return stale.isEmpty() ? CubeBuilder.DONE : CubeBuilder.FAILED;
        }
    }

    @Command(
            name = "watch",
            description = "Runs queued and abandoned jobs, and syncs the project's cubes, until it is stopped.")
    static final class Watch extends JsonCommand {

        @Option(
                names = "--interval",
                paramLabel = "LENGTH",
                description = "How long to wait between syncs. Default: 1m.")
        private String interval = "1m";

        @Override
        public Integer call() throws InterruptedException {
            Duration pause = Interval.parsePositive(interval).typicalLength();
            console().note("Watching project %s.".formatted(workspace().project()));
            new Watcher(
                            store(),
                            workspace().jobs(),
                            job -> report(List.of(job)),
                            failure -> CubeBuilder.report(failure, console().err()))
                    .watch(workspace().project(), pause, workspace().metastoreEvents());
            return CubeBuilder.DONE;
        }
    }
}
