package io.trinokylin.plugin.match;

import com.google.errorprone.annotations.FormatMethod;

/** Why a cube cannot answer a query. */
public final class NoMatch extends Exception {
    /** How far matching got, so that the nearest miss can be reported. */
    public enum Stage {
        JOINS,
        COLUMNS,
        CUBOIDS,
        FRESHNESS
    }

    private final Stage stage;

    @FormatMethod
    public NoMatch(Stage stage, String format, Object... arguments) {
        super(String.format(format, arguments), null, false, false);
        this.stage = stage;
    }

    public Stage stage() {
        return stage;
    }
}
