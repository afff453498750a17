package io.trinokylin.builder.cli;

import static java.util.Locale.ENGLISH;

import io.trinokylin.store.job.Job;
import io.trinokylin.store.job.JobStatus;
import io.trinokylin.store.job.JobStep;
import io.trinokylin.store.report.Report;
import io.trinokylin.store.report.Reports;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine.Option;

/** A command that can print its result as JSON. */
abstract class JsonCommand extends BaseCommand {
    @Option(names = "--json", description = "Print one JSON array.")
    boolean json;

    final <T> int print(Report<T> listing, List<T> items) {
        console().print(listing, items, json);
        return CubeBuilder.DONE;
    }

    /** Prints how jobs ended, and returns the exit status that follows from it. */
    final int report(List<Job> jobs) {
        if (json) {
            print(Reports.JOBS, jobs);
        }
        for (Job job : jobs) {
            String what = "Job %d, %s of cube %s,"
                    .formatted(job.id(), job.request().action().name().toLowerCase(ENGLISH), job.cube());
            if (job.status() != JobStatus.FINISHED) {
                console()
                        .note(what
                                + (job.status() == JobStatus.ERROR
                                        ? " failed: " + job.error().orElse("")
                                        : " was discarded"));
            } else if (!json) {
                console()
                        .line(String.format(
                                ENGLISH,
                                "%s finished in %.1f s and read %,d source rows.",
                                what,
                                (double) Duration.between(
                                                        job.startedAt().orElseThrow(),
                                                        job.endedAt().orElseThrow())
                                                .toMillis()
                                        / 1000,
                                store().steps().list(job.id()).stream()
                                        .mapToLong(JobStep::sourceRows)
                                        .sum()));
            }
        }
        return jobs.stream().allMatch(job -> job.status() == JobStatus.FINISHED)
                ? CubeBuilder.DONE
                : CubeBuilder.FAILED;
    }
}
