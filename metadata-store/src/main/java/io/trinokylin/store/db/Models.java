package io.trinokylin.store.db;

import static io.airlift.json.JsonCodec.jsonCodec;
import static java.util.stream.Collectors.toSet;

import io.airlift.json.JsonCodec;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.Ids;
import io.trinokylin.store.Suggestions;
import io.trinokylin.store.model.Cube;
import io.trinokylin.store.model.Model;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;

/** Models and their cubes. */
public final class Models {
    private static final JsonCodec<Model> CODEC = jsonCodec(Model.class);
    private static final String SELECT = """
            SELECT m.project, m.name, m.version, m.source, m.definition, c.id, c.name AS cube_name, c.online, c.broken
            FROM models m JOIN cubes c ON c.project = m.project AND c.model = m.name
            """;

    private final Database database;

    Models(Database database) {
        this.database = database;
    }

    /** Returns the models of every project. */
    public List<SavedModel> all() {
        return database.read(handle -> select(handle, ""));
    }

    /** Returns the models of every project, without fetching them if an earlier answer still holds. */
    public List<SavedModel> all(List<SavedModel> earlier) {
        Set<List<Object>> known = earlier.stream()
                .flatMap(model -> model.cubes().stream()
                        .map(cube -> List.<Object>of(cube.id(), model.version(), cube.online(), cube.broken())))
                .collect(toSet());
        Set<List<Object>> current = database.read(handle -> handle.select(
                        "SELECT c.id, m.version, c.online, c.broken FROM models m JOIN cubes c ON c.project = m.project AND c.model = m.name")
                .map((row, _) -> List.<Object>of(
                        row.getString(1), row.getLong(2), row.getBoolean(3), Optional.ofNullable(row.getString(4))))
                .set());
        return current.equals(known) ? earlier : all();
    }

    public List<SavedModel> list(String project) {
        return database.read(handle -> select(handle, "WHERE m.project = ?", project));
    }

    public Optional<SavedModel> find(String project, String name) {
        return database.read(handle -> find(handle, project, name));
    }

    /** Returns the model, or says which there are. */
    public SavedModel get(String project, String name) {
        return named(
                project, "model", name, list(project), saved -> saved.model().name());
    }

    private static <T> T named(String project, String kind, String name, List<T> all, Function<T, String> names) {
        return all.stream()
                .filter(item -> names.apply(item).equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> new BadInputException("Project %s has no %s %s. %s"
                        .formatted(
                                project,
                                kind,
                                name,
                                Suggestions.suggest(
                                        name, all.stream().map(names).toList()))));
    }

    public List<SavedCube> cubes(String project) {
        return list(project).stream().flatMap(model -> model.cubes().stream()).toList();
    }

    /** Returns the cube, or says which there are. */
    public SavedCube cube(String project, String name) {
        return named(project, "cube", name, cubes(project), SavedCube::name);
    }

    /**
     * Saves a model. A cube keeps its segments if it is still there and its rows are cut the same way.
     *
     * @param replacedVersion the version that the caller looked at, or 0 for a new model
     */
    public void save(String project, Model model, String source, long replacedVersion) {
        database.revise(handle -> {
            Optional<SavedModel> old = find(handle, project, model.name());
            if (old.map(SavedModel::version).orElse(0L) != replacedVersion) {
                throw new BadInputException(
                        "Someone else changed model %s meanwhile. Look at their change and try again"
                                .formatted(model.name()));
            }
            Projects.create(handle, project);
            handle.execute("""
                    INSERT INTO models VALUES (?, ?, ?, ?, ?) ON CONFLICT (project, name)
                    DO UPDATE SET version = excluded.version, source = excluded.source, definition = excluded.definition""", project, model.name(), replacedVersion + 1, source, CODEC.toJson(model));
            for (SavedCube cube : old.map(SavedModel::cubes).orElse(List.of())) {
                if (model.cube(cube.name()).isEmpty() || !model.cutsSameRows(cube.model())) {
                    delete(handle, cube);
                }
            }
            model.cubes().forEach(cube -> insert(handle, project, model, cube));
        });
    }

    private static void insert(Handle handle, String project, Model model, Cube cube) {
        handle.select(
                        "SELECT model FROM cubes WHERE project = ? AND name = ? AND model <> ?",
                        project,
                        cube.name(),
                        model.name())
                .mapTo(String.class)
                .findOne()
                .ifPresent(owner -> {
                    throw new BadInputException(
                            "Model %s already has a cube named %s. Cube names are unique in a project: rename one"
                                    .formatted(owner, cube.name()));
                });
        handle.execute(
                "INSERT INTO cubes VALUES (?, ?, ?, ?, ?, NULL, 0) ON CONFLICT (project, name) DO UPDATE SET broken = NULL",
                Ids.random(),
                project,
                model.name(),
                cube.name(),
                !cube.refresh().holdOffline());
    }

    /** Drops a model with its cubes and segments. Their files stay until gc. */
    public void drop(String project, String name) {
        database.revise(handle -> {
            find(handle, project, name).ifPresent(model -> model.cubes().forEach(cube -> delete(handle, cube)));
            handle.execute("DELETE FROM models WHERE project = ? AND name = ?", project, name);
        });
    }

    public void setOnline(SavedCube cube, boolean online) {
        database.revise(handle -> handle.execute("UPDATE cubes SET online = ? WHERE id = ?", online, cube.id()));
    }

    public void setBroken(SavedCube cube, Optional<String> reason) {
        if (!reason.equals(cube.broken())) {
            database.revise(handle -> handle.createUpdate("UPDATE cubes SET broken = ? WHERE id = ?")
                    .bind(0, reason.orElse(null))
                    .bind(1, cube.id())
                    .execute());
        }
    }

    private static void delete(Handle handle, SavedCube cube) {
        Segments.ids(handle, cube.id()).forEach(id -> Segments.delete(handle, id));
        Dictionaries.deleteAll(handle, cube.id());
        handle.execute("DELETE FROM cubes WHERE id = ?", cube.id());
    }

    private static Optional<SavedModel> find(Handle handle, String project, String name) {
        return select(handle, "WHERE m.project = ? AND m.name = ?", project, name).stream()
                .findFirst();
    }

    private static List<SavedModel> select(Handle handle, String where, Object... arguments) {
        return handle.select(SELECT + where + " ORDER BY m.project, m.name, c.name", arguments)
                .reduceResultSet(new ArrayList<SavedModel>(), (models, row, _) -> {
                    String project = row.getString("project");
                    if (models.isEmpty()
                            || !models.getLast().project().equals(project)
                            || !models.getLast().model().name().equals(row.getString("name"))) {
                        models.add(new SavedModel(
                                project,
                                row.getLong("version"),
                                row.getString("source"),
                                CODEC.fromJson(row.getString("definition")),
                                new ArrayList<>()));
                    }
                    Model model = models.getLast().model();
                    models.getLast()
                            .cubes()
                            .add(new SavedCube(
                                    row.getString("id"),
                                    project,
                                    model,
                                    model.cube(row.getString("cube_name")).orElseThrow(),
                                    row.getBoolean("online"),
                                    Optional.ofNullable(row.getString("broken"))));
                    return models;
                });
    }
}
