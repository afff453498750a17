package io.trinokylin.builder.cli;

import static java.util.Locale.ENGLISH;

import io.trinokylin.store.db.SavedCube;
import io.trinokylin.store.db.SavedModel;
import io.trinokylin.store.report.Reports;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that list models and cubes, and change their state. */
final class ModelCommands {
    private ModelCommands() {}

    @Command(name = "models", description = "Lists the models.")
    static final class Models extends JsonCommand {
        @Override
        public Integer call() {
            return print(Reports.MODELS, store().models().list(workspace().project()));
        }
    }

    @Command(name = "cubes", description = "Lists the cubes.")
    static final class Cubes extends JsonCommand {
        @Override
        public Integer call() {
            return print(
                    Reports.CUBES,
                    store().models().cubes(workspace().project()).stream()
                            .map(cube -> Reports.CubeRow.of(store(), cube))
                            .toList());
        }
    }

    @Command(name = "cuboids", description = "Lists a cube's cuboids, and how much of each is built.")
    static final class Cuboids extends JsonCommand {
        @Parameters(paramLabel = "CUBE")
        private String cube;

        @Override
        public Integer call() {
            return print(
                    Reports.CUBOIDS,
                    Reports.CubeRow.of(store(), workspace().cube(cube)).cuboidRows());
        }
    }

    @Command(name = "columns", description = "Lists a cube's dimensions and measures.")
    static final class Columns extends JsonCommand {
        @Parameters(paramLabel = "CUBE")
        private String cube;

        @Override
        public Integer call() {
            return print(
                    Reports.COLUMNS, Reports.ColumnRow.of(workspace().cube(cube).cube()));
        }
    }

    @Command(name = "segments", description = "Lists a cube's segments.")
    static final class Segments extends JsonCommand {
        @Parameters(paramLabel = "CUBE")
        private String cube;

        @Override
        public Integer call() {
            return print(
                    Reports.SEGMENTS,
                    Reports.CubeRow.of(store(), workspace().cube(cube)).segmentRows());
        }
    }

    @Command(name = "drop", description = "Removes a model with its cubes and segments. Their files stay until gc.")
    static final class Drop extends JsonCommand {
        @Parameters(paramLabel = "MODEL")
        private String name;

        @Option(names = "--dry-run", description = "Show the cubes that would go, and do nothing.")
        private boolean dryRun;

        @Override
        public Integer call() {
            SavedModel model = store().models().get(workspace().project(), name);
            List<Reports.CubeRow> cubes = model.cubes().stream()
                    .map(cube -> Reports.CubeRow.of(store(), cube))
                    .toList();
            if (!dryRun) {
                store().models().drop(workspace().project(), model.model().name());
                console()
                        .note("Dropped model %s, with these cubes:"
                                .formatted(model.model().name()));
            }
            return print(Reports.CUBES, cubes);
        }
    }

    /** Sets the state of a cube, or of all the cubes of a model. */
    abstract static class SetState extends JsonCommand {
        @Parameters(paramLabel = "NAME", description = "A cube, or a model for all its cubes.")
        private String name;

        final int set(boolean online) {
            List<SavedCube> cubes = store().models()
                    .find(workspace().project(), name.toLowerCase(ENGLISH))
                    .map(SavedModel::cubes)
                    .orElseGet(() -> List.of(workspace().cube(name)));
            cubes.forEach(cube -> store().models().setOnline(cube, online));
            return print(
                    Reports.CUBES,
                    cubes.stream()
                            .map(cube -> Reports.CubeRow.of(store(), workspace().cube(cube.name())))
                            .toList());
        }
    }

    @Command(name = "online", description = "Lets a model or a cube answer queries.")
    static final class Online extends SetState {
        @Override
        public Integer call() {
            return set(true);
        }
    }

    @Command(name = "offline", description = "Stops a model or a cube from answering queries. It can still be built.")
    static final class Offline extends SetState {
        @Override
        public Integer call() {
            return set(false);
        }
    }
}
