package io.trinokylin.builder.kylin;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.io.MoreFiles;
import io.trinokylin.builder.model.Names;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.model.TableName;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The model files for all the Kylin metadata under a directory. A file that cannot be read costs only what depends on
 * it.
 */
public final class KylinImport {
    private static final int MAX_DEPTH = 8;

    /** A model file, by its path under the output directory, and what was not carried over. */
    public record Converted(Path file, String yaml, List<String> notes) {}

    private final List<Converted> models = new ArrayList<>();
    private final List<String> failures = new ArrayList<>();

    private KylinImport() {}

    public static KylinImport of(Path directory) {
        List<Path> roots;
        try (Stream<Path> found = Files.find(
                directory,
                MAX_DEPTH,
                (path, attributes) -> attributes.isDirectory() && path.endsWith("model_desc"),
                FileVisitOption.FOLLOW_LINKS)) {
            roots = found.map(path -> path.resolve("..").normalize()).sorted().toList();
        } catch (IOException | UncheckedIOException e) {
            throw new BadInputException("Cannot read %s: %s".formatted(directory, e));
        }
        if (roots.isEmpty()) {
            throw new BadInputException(
                    directory + " has no directory model_desc. Give the directory of a backup of Kylin's metadata");
        }
        KylinImport imported = new KylinImport();
        roots.forEach(root -> imported.convert(
                root, roots.size() == 1 ? Path.of("") : directory.normalize().relativize(root)));
        return imported;
    }

    public List<Converted> models() {
        return models;
    }

    /** Returns a line for each file that could not be converted. */
    public List<String> failures() {
        return failures;
    }

    private <T> Optional<T> attempt(Path file, Supplier<T> conversion) {
        try {
            return Optional.of(conversion.get());
        } catch (BadInputException | IllegalArgumentException e) {
            failures.add(file + ": " + e.getMessage());
            return Optional.empty();
        }
    }

    private Map<Path, JsonNode> read(Path directory) {
        Map<Path, JsonNode> files = new TreeMap<>();
        for (Path file : MoreFiles.fileTraverser().breadthFirst(directory)) {
            if (Files.isRegularFile(file) && MoreFiles.getFileExtension(file).equalsIgnoreCase("json")) {
                attempt(file, () -> Json.read(file)).ifPresent(json -> files.put(file, json));
            }
        }
        return files;
    }

    private void convert(Path root, Path out) {
        Map<TableName, Map<String, String>> types = new HashMap<>();
        read(root.resolve("table"))
                .forEach((file, table) -> attempt(
                                file,
                                () -> Map.entry(
                                        new TableName(
                                                Json.name(table.path("database"))
                                                        .orElse("default"),
                                                Json.required(table, "name")),
                                        Json.list(table.path("columns")).stream()
                                                .collect(toMap(
                                                        column -> Json.required(column, "name"),
                                                        column -> Json.required(column, "datatype"),
                                                        (first, _) -> first))))
                        .ifPresent(entry -> types.put(entry.getKey(), entry.getValue())));
        Map<Path, JsonNode> cubes = read(root.resolve("cube_desc"));
        read(root.resolve("model_desc"))
                .forEach((file, json) -> attempt(file, () -> {
                            ModelDesc model = new ModelDesc(json, types);
                            List<Map<String, Object>> converted = model.isVersion5()
                                    ? indexPlan(
                                            model, root.resolve("index_plan").resolve(file.getFileName()))
                                    : cubes(model, cubes);
                            if (converted.isEmpty()) {
                                throw new BadInputException(
                                        "Model %s has no cube that could be converted".formatted(model.name));
                            }
                            String name = Names.unused(
                                    Names.plainFrom(model.name),
                                    taken -> models.stream()
                                            .anyMatch(other -> other.file().equals(out.resolve(taken + ".yaml"))));
                            return new Converted(
                                    out.resolve(name + ".yaml"), model.yaml(converted), model.notes.lines());
                        })
                        .ifPresent(models::add));
        cubes.forEach((file, cube) -> failures.add(
                "%s: Its model %s was not found, or could not be read".formatted(file, cube.path("model_name"))));
    }

    private List<Map<String, Object>> indexPlan(ModelDesc model, Path file) {
        return attempt(file, () -> new IndexPlan(model, Json.read(file)).keys()).stream()
                .toList();
    }

    /** Takes a model's cubes out of those that are waiting for one, and converts them. */
    private List<Map<String, Object>> cubes(ModelDesc model, Map<Path, JsonNode> waiting) {
        Map<Path, JsonNode> own = ImmutableMap.copyOf(Maps.filterValues(
                waiting, cube -> Json.name(cube.path("model_name")).equals(Optional.of(model.name))));
        waiting.keySet().removeAll(own.keySet());
        Map<Path, JsonNode> finished =
                Maps.filterValues(own, cube -> !cube.path("is_draft").asBoolean());
        Maps.difference(own, finished)
                .entriesOnlyOnLeft()
                .values()
                .forEach(
                        cube -> model.notes.lost("the cube " + cube.path("name").asText(), "it is a draft"));
        long start = finished.values().stream()
                .mapToLong(cube -> cube.path("partition_date_start").asLong())
                .min()
                .orElse(0);
        model.startAt(start);
        finished.values().stream()
                .filter(cube -> model.isPartitioned()
                        && cube.path("partition_date_start").asLong() != start)
                .forEach(cube -> model.notes.lost(
                        "the partition_date_start of " + cube.path("name").asText(),
                        "the cubes of a model start together, at the earliest of their starts"));
        return finished.entrySet().stream()
                .flatMap(cube -> attempt(cube.getKey(), () -> new CubeDesc(model, cube.getValue()).keys()).stream())
                .toList();
    }
}
