package io.trinokylin.store.db;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;

/** Projects, which group models, and their settings. */
public final class Projects {
    public static final String DEFAULT = "default";
    /** Stands for a project where settings apply to all of them. */
    public static final String ALL = "";

    private final Database database;

    Projects(Database database) {
        this.database = database;
    }

    public List<String> names() {
        return database.read(handle -> handle.select("SELECT name FROM projects ORDER BY name")
                .mapTo(String.class)
                .list());
    }

    /** Creates a project, unless it exists. */
    public void create(String project) {
        database.write(handle -> create(handle, project));
    }

    static int create(Handle handle, String project) {
        return handle.execute("INSERT INTO projects VALUES (?, '') ON CONFLICT DO NOTHING", project);
    }

    /** Returns the project's settings on top of the store's. */
    public Map<String, String> settings(String project) {
        Map<String, String> values = new HashMap<>();
        database.read(handle -> handle.select(
                                "SELECT name, value FROM settings WHERE project IN ('', ?) ORDER BY length(project)",
                                project)
                        .map((row, _) -> Map.entry(row.getString(1), row.getString(2)))
                        .list())
                .forEach(entry -> values.put(entry.getKey(), entry.getValue()));
        return values;
    }

    /** Sets values, all or none. An empty value removes the override. */
    public void set(String project, Map<String, String> values) {
        database.write(handle -> {
            values.forEach((name, value) -> {
                handle.execute("DELETE FROM settings WHERE project = ? AND name = ?", project, name);
                if (!value.isEmpty()) {
                    handle.execute("INSERT INTO settings VALUES (?, ?, ?)", project, name, value);
                }
            });
            return values;
        });
    }
}
