package io.trinokylin.store;

/** Quotes text for Trino's SQL. */
public final class Sql {
    private Sql() {}

    public static String identifier(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    public static String string(String text) {
        return '\'' + text.replace("'", "''") + '\'';
    }
}
