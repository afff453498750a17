package io.trinokylin.builder.cli;

import static java.util.Locale.ENGLISH;

import com.google.common.io.MoreFiles;
import io.airlift.units.DataSize;
import io.trinokylin.builder.design.Finding;
import io.trinokylin.builder.design.ModelCheck;
import io.trinokylin.builder.design.Profiler;
import io.trinokylin.builder.kylin.KylinImport;
import io.trinokylin.builder.model.Names;
import io.trinokylin.builder.recommend.Recommendation;
import io.trinokylin.builder.recommend.Recommender;
import io.trinokylin.builder.recommend.Workloads;
import io.trinokylin.builder.settings.Settings;
import io.trinokylin.builder.yaml.YamlValue;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.db.SavedModel;
import io.trinokylin.store.model.Model;
import io.trinokylin.store.report.Report;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that help to design a model. */
final class DesignCommands {
    private DesignCommands() {}

    @Command(
            name = "tables",
            description = "Lists the source tables or, with their recorded row counts, those of one schema.")
    static final class Tables extends JsonCommand {
        @Parameters(paramLabel = "SCHEMA", arity = "0..1")
        private @Nullable String schema;

        @Override
        public Integer call() {
            return print(Profiler.TABLES, workspace().profiler().tables(Optional.ofNullable(schema)));
        }
    }

    @Command(
            name = "describe",
            description = "Lists a table's columns, with cardinalities and NULL shares from a sample.")
    static final class Describe extends JsonCommand {
        @Parameters(paramLabel = "SCHEMA.TABLE")
        private String table;

        @Override
        public Integer call() {
            return print(Profiler.COLUMNS, workspace().profiler().describe(Names.table(table)));
        }
    }

    @Command(
            name = "check",
            description =
                    "Holds a model against its data, and estimates each cuboid's size. Exits with 1 if a build would fail.")
    static final class Check extends JsonCommand {
        @Parameters(paramLabel = "FILE|MODEL", description = "A model file, or the name of a saved model.")
        private String model;

        @Override
        public Integer call() {
            Model checked = store().models()
                    .find(workspace().project(), model.toLowerCase(ENGLISH))
                    .filter(_ -> !Files.isRegularFile(Path.of(model)))
                    .map(SavedModel::model)
                    .orElseGet(() -> workspace()
                            .models()
                            .check(model, YamlValue.read(Path.of(model)))
                            .model());
            List<Finding> findings = ModelCheck.run(
                    workspace().trino(),
                    workspace().profiler(),
                    checked,
                    Settings.of(store(), workspace().project()));
            if (json) {
                print(Finding.LISTING, findings);
            } else {
                List<Finding> cuboids = findings.stream()
                        .filter(finding -> finding.size().isPresent())
                        .toList();
                print(
                        Report.<Finding>of()
                                .text("cube", Finding::subject)
                                .number(
                                        "rows",
                                        finding -> finding.size().orElseThrow().rows())
                                .number(
                                        "bytes",
                                        finding -> finding.size().orElseThrow().bytes())
                                .text("dimensions", Finding::message),
                        cuboids);
                console()
                        .line("%d cuboids of about %s in all, as one segment."
                                .formatted(
                                        cuboids.size(),
                                        DataSize.succinctBytes(cuboids.stream()
                                                .mapToLong(finding -> finding.size()
                                                        .orElseThrow()
                                                        .bytes())
                                                .sum())));
                findings.stream()
                        .filter(finding -> finding.size().isEmpty())
                        .forEach(finding -> console()
                                .line("%s (%s): %s"
                                        .formatted(
                                                finding.kind().name().toLowerCase(ENGLISH),
                                                finding.subject(),
                                                finding.message())));
            }
            return findings.stream().anyMatch(finding -> finding.kind() == Finding.Kind.ERROR)
                    ? CubeBuilder.FAILED
                    : CubeBuilder.DONE;
        }
    }

    @Command(
            name = "recommend",
            description =
                    "Writes a model for a file of SQL or, without one, improves the saved models from the query log. It applies nothing.")
    static final class Recommend extends JsonCommand {
        @Option(names = "--queries", paramLabel = "FILE", description = "Statements, with semicolons between them.")
        private @Nullable Path queries;

        @Option(
                names = "--schema",
                paramLabel = "NAME",
                description = "The schema of tables that are named without one.")
        private @Nullable String schema;

        @Option(
                names = "--out",
                paramLabel = "FILE",
                required = true,
                description = "Further models go beside it, with their names added.")
        private Path out;

        @Option(
                names = "--budget",
                paramLabel = "SIZE",
                description =
                        "The most storage for each model, such as 10GB. Default: a fifth of its fact table, and at least 256MB.")
        private @Nullable String budget;

        @Override
        public Integer call() {
            Optional<Long> bytes = Optional.ofNullable(budget).map(Recommend::bytes);
            Recommender recommender = workspace().recommender(workspace().project());
            Recommendation found = queries == null
                    ? recommender.forLog(bytes)
                    : recommender.forQueries(
                            Workloads.ofFile(queries, workspace().endpoint(), Optional.ofNullable(schema)), bytes);
            Consumer<String> say = json ? console()::note : console()::line;
            found.summary().forEach(say);
            Map<String, Path> files = new LinkedHashMap<>();
            for (Recommendation.Proposal proposal : found.models()) {
                Path file = files.isEmpty()
                        ? out
                        : out.resolveSibling(MoreFiles.getNameWithoutExtension(out) + "-" + proposal.model() + ".yaml");
                console().write(file, proposal.source());
                files.put(proposal.model(), file);
                say.accept("Nothing has changed yet. To use model %s: cube-builder apply %s"
                        .formatted(proposal.model(), file));
            }
            if (files.isEmpty()) {
                say.accept("There is nothing to recommend, so no file was written.");
            }
            if (json) {
                print(
                        Report.<Recommendation.Verdict>of()
                                .text("query", Recommendation.Verdict::query)
                                .number("count", Recommendation.Verdict::count)
                                .optional("file", verdict -> verdict.model().map(files::get))
                                .optionalNumber(
                                        "speed_up", verdict -> verdict.speedUp().map(Math::round))
                                .optional("reason", Recommendation.Verdict::reason),
                        found.queries());
            }
            return files.isEmpty() && queries != null ? CubeBuilder.FAILED : CubeBuilder.DONE;
        }

        private static long bytes(String text) {
            try {
                return DataSize.valueOf(text.toUpperCase(ENGLISH).replace("KB", "kB"))
                        .toBytes();
            } catch (IllegalArgumentException e) {
                throw new BadInputException("'%s' is not a size. Write it like 500MB or 10GB".formatted(text));
            }
        }
    }

    @Command(name = "export", description = "Prints a saved model as YAML, as it was applied.")
    static final class Export extends BaseCommand {
        @Parameters(paramLabel = "MODEL")
        private String model;

        @Option(names = "--out", paramLabel = "FILE", description = "Write it to this file.")
        private @Nullable Path out;

        @Override
        public Integer call() {
            String source = store().models().get(workspace().project(), model).source();
            Optional.ofNullable(out)
                    .ifPresentOrElse(
                            file -> console().write(file, source),
                            () -> console().out().print(source));
            return CubeBuilder.DONE;
        }
    }

    @Command(
            name = "import-kylin",
            description =
                    "Converts the metadata of Kylin 3, 4 or 5 to model files, and lists what it cannot carry over.")
    static final class ImportKylin extends BaseCommand {
        @Parameters(paramLabel = "DIR", description = "Holds model_desc, at any depth.")
        private Path directory;

        @Option(names = "--out", paramLabel = "DIR", required = true)
        private Path out;

        @Override
        public Integer call() {
            KylinImport imported = KylinImport.of(directory);
            for (KylinImport.Converted model : imported.models()) {
                console().write(out.resolve(model.file()), model.yaml());
                console().line("Wrote " + out.resolve(model.file()));
                model.notes().forEach(note -> console().line("  " + note));
            }
            imported.failures().forEach(console()::note);
            return imported.failures().isEmpty() ? CubeBuilder.DONE : CubeBuilder.BAD_INPUT;
        }
    }
}
