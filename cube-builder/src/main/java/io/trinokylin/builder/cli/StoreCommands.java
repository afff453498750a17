package io.trinokylin.builder.cli;

import static java.util.Objects.requireNonNullElse;

import io.trinokylin.builder.FailedException;
import io.trinokylin.builder.settings.Setting;
import io.trinokylin.builder.settings.Settings;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.db.Store;
import io.trinokylin.store.report.Report;
import io.trinokylin.store.time.Interval;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands about the store and the storage as a whole. */
final class StoreCommands {
    private StoreCommands() {}

    @Command(name = "gc", description = "Deletes the files that no segment, job or running query can need.")
    static final class Gc extends JsonCommand {
        @Option(
                names = "--min-age",
                paramLabel = "LENGTH",
                description =
                        "Keep what was in use more recently, for the queries of other servers. Default: 1d with PostgreSQL, 0s with SQLite.")
        private @Nullable String minAge;

        @Option(names = "--dry-run", description = "List the directories, and delete nothing.")
        private boolean dryRun;

        @Override
        public Integer call() {
            List<String> garbage = workspace()
                    .jobs()
                    .garbage(Interval.parse(
                                    requireNonNullElse(minAge, store().address().embedded() ? "0s" : "1d"))
                            .typicalLength());
            if (!dryRun) {
                workspace().jobs().delete(garbage);
                console().note("Deleted %d directories.".formatted(garbage.size()));
            }
            return json || dryRun
                    ? print(Report.<String>of().text("directory", name -> name), garbage)
                    : CubeBuilder.DONE;
        }
    }

    @Command(name = "projects", description = "Lists the projects. Applying a model under a new --project creates one.")
    static final class Projects extends JsonCommand {
        @Override
        public Integer call() {
            return print(
                    Report.<String>of().text("name", name -> name),
                    store().projects().names());
        }
    }

    @Command(name = "settings", description = "Shows the project's settings, after changing any that are given.")
    static final class SettingsCommand extends JsonCommand {
        @Parameters(paramLabel = "NAME=VALUE", description = "An empty value removes the override.")
        private Map<String, String> changes = new LinkedHashMap<>();

        @Option(names = "--all-projects", description = "Act on the settings that all projects start from.")
        private boolean allProjects;

        @Override
        public Integer call() {
            String project = allProjects
                    ? io.trinokylin.store.db.Projects.ALL
                    : workspace().project();
            Settings.save(store(), project, changes);
            Settings settings = Settings.of(store(), project);
            return print(
                    Report.<Setting<?>>of()
                            .text("name", Setting::name)
                            .text("value", setting -> setting.display(settings.text(setting)))
                            .text("description", Setting::description),
                    Setting.ALL);
        }
    }

    @Command(
            name = "migrate",
            description = "Brings the store to this release's format, and checks the segments that may lack rows.")
    static final class Migrate extends BaseCommand {
        @Override
        public Integer call() {
            try (Store store = workspace().unopenedStore()) {
                store.migrate();
                console().line("Store %s has format %d.".formatted(store.open().id(), Store.FORMAT_VERSION));
            }
            try {
                workspace().jobs().checkDoubtedSegments().forEach(console()::line);
            } catch (FailedException | BadInputException e) {
                console()
                        .note(
                                "Some segments answer no query until the next sync has counted their rows, which could not be done now: "
                                        + e.getMessage());
            }
            return CubeBuilder.DONE;
        }
    }
}
