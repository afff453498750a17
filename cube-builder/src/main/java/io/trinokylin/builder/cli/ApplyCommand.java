package io.trinokylin.builder.cli;

import io.trinokylin.builder.model.ModelService;
import io.trinokylin.builder.yaml.YamlValue;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.model.Cube;
import io.trinokylin.store.model.Model;
import io.trinokylin.store.report.Report;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Checks a model file and saves it. */
@Command(name = "apply", description = "Checks a model file against the real tables, and saves it.")
final class ApplyCommand extends JsonCommand {
    @Parameters(paramLabel = "FILE")
    private Path file;

    @Option(names = "--yes", description = "Save it even if that retires built data.")
    private boolean yes;

    @Option(names = "--dry-run", description = "Check it, and save nothing.")
    private boolean dryRun;

    @Override
    public Integer call() {
        ModelService models = workspace().models();
        ModelService.Change change = models.check(file.toString(), YamlValue.read(file));
        if (!change.retired().isEmpty()) {
            console().note("This change retires built data:");
            change.retired().forEach(line -> console().note("  " + line));
            if (!yes && !dryRun) {
                throw new BadInputException("Nothing was saved. Add --yes to go ahead");
            }
        }
        if (!dryRun) {
            models.save(change);
        }
        Model model = change.model();
        if (json) {
            return print(
                    Report.<Cube>of()
                            .text("model", _ -> model.name())
                            .text("cube", Cube::name)
                            .number("cuboids", cube -> cube.cuboids().size()),
                    model.cubes());
        }
        String saved = dryRun ? "is valid" : "was saved";
        console().line("Model %s %s.".formatted(model.name(), change.changesNothing() ? "is unchanged" : saved));
        model.cubes()
                .forEach(cube -> console()
                        .line("Cube %1$s has %2$d cuboids. To build it: cube-builder build %1$s"
                                .formatted(cube.name(), cube.cuboids().size())));
        return CubeBuilder.DONE;
    }
}
