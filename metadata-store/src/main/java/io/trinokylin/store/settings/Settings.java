package io.trinokylin.store.settings;

import com.google.common.collect.ImmutableMap;
import java.util.Map;

/** The values that have been set, by name. */
public record Settings(Map<String, String> values) {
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
