package io.trinokylin.builder.cli;

import io.trinokylin.builder.FailedException;
import io.trinokylin.builder.Progress;
import io.trinokylin.builder.plan.Planned;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.db.SavedCube;
import io.trinokylin.store.job.Job;
import io.trinokylin.store.job.JobRequest;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** A command that runs a request on cubes, or shows what it would do. */
abstract class ActionCommand extends JsonCommand {

    @Option(names = "--dry-run", description = "Show what would be done, and do nothing.")
    private boolean dryRun;

    /** Goes through all the cubes, even if one fails. */
    final int run(List<SavedCube> cubes, JobRequest request) {
        List<Planned> planned = new ArrayList<>();
        List<Job> jobs = new ArrayList<>();
        int status = CubeBuilder.DONE;
        for (SavedCube cube : cubes) {
            try (Progress progress = console().progress(cube.name())) {
                if (dryRun) {
                    workspace().jobs().plan(cube, request).forEach(action -> planned.add(new Planned(cube, action)));
                } else {
                    workspace()
                            .jobs()
                            .execute(cube, request, progress)
                            .ifPresentOrElse(
                                    jobs::add, () -> console().note("Cube %s: nothing to do.".formatted(cube.name())));
                }
            } catch (BadInputException | FailedException e) {
                status = Math.max(status, CubeBuilder.report(e, console().err()));
            }
        }
        return status != CubeBuilder.DONE && cubes.size() == 1
                ? status
                : Math.max(status, dryRun ? print(Planned.LISTING, planned) : report(jobs));
    }
}
