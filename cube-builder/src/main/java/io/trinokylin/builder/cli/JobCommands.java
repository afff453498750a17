package io.trinokylin.builder.cli;

import io.trinokylin.builder.Progress;
import io.trinokylin.builder.settings.Setting;
import io.trinokylin.store.job.Job;
import io.trinokylin.store.report.Reports;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands about jobs. */
final class JobCommands {
    private JobCommands() {}

    @Command(name = "jobs", description = "Lists the newest jobs, or one job's steps.")
    static final class Jobs extends JsonCommand {
        @Parameters(paramLabel = "ID", arity = "0..1", description = "List this job's steps.")
        private @Nullable Long id;

        @Option(names = "--limit", paramLabel = "N", description = "How many jobs. Default: 100.")
        private String limit = "100";

        @Override
        public Integer call() {
            return id == null
                    ? print(Reports.JOBS, store().jobs().list(workspace().project(), Setting.positive(limit)))
                    : print(
                            Reports.STEPS,
                            store().steps().list(store().jobs().get(id).id()));
        }
    }

    /** A command on one job. */
    abstract static class OneJob extends JsonCommand {
        @Parameters(paramLabel = "ID")
        private long id;

        @Option(names = "--dry-run", description = "Show the job, and do nothing.")
        private boolean dryRun;

        abstract int act(Job job);

        @Override
        public final Integer call() {
            Job job = store().jobs().get(id);
            return dryRun ? print(Reports.JOBS, List.of(job)) : act(job);
        }
    }

    @Command(
            name = "resume",
            description = "Goes on with a failed or abandoned job from its last finished step, and waits.")
    static final class Resume extends OneJob {
        @Override
        int act(Job job) {
            Job ended;
            try (Progress progress = console().progress(job.cube())) {
                ended = workspace().jobs().await(store().jobs().resume(job.id()).id(), progress);
            }
            return report(List.of(ended));
        }
    }

    @Command(
            name = "discard",
            description = "Ends a job for good, cancels its query and deletes its unpublished files.")
    static final class Discard extends OneJob {
        @Override
        int act(Job job) {
            return print(Reports.JOBS, List.of(workspace().jobs().discard(job.id())));
        }
    }
}
