package io.trinokylin.builder.settings;

import com.google.common.collect.ImmutableMap;
import io.trinokylin.store.db.SavedCube;
import io.trinokylin.store.db.Store;
import java.util.Map;

/** The values that have been set, by name. */
public record Settings(Map<String, String> values) {
    public static Settings of(Store store, String project) {
        return new Settings(store.projects().settings(project));
    }

    public static Settings of(Store store, SavedCube cube) {
        return of(store, cube.project()).with(cube.cube().settings());
    }

    /** Checks some values, and saves all of them or none. An empty value removes the override. */
    public static void save(Store store, String project, Map<String, String> values) {
        values.forEach((name, value) -> {
            Setting<?> setting = Setting.named(name);
            if (!value.isEmpty()) {
                setting.check(value);
            }
        });
        store.projects().set(project, values);
    }

    public <T> T get(Setting<T> setting) {
        return setting.parser().apply(text(setting));
    }

    public String text(Setting<?> setting) {
        return values.getOrDefault(setting.name(), setting.defaultText());
    }

    public Settings with(Map<String, String> overrides) {
        return new Settings(ImmutableMap.<String, String>builder()
                .putAll(values)
                .putAll(overrides)
                .buildKeepingLast());
    }
}
