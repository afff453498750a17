package io.trinokylin.store;

import com.google.common.base.CharMatcher;

/** Quotes text for Trino's SQL. */
public final class Sql {
    private Sql() {}

    public static String identifier(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** Drops the semicolon that people type and Trino refuses. */
    public static String statement(String typed) {
        return CharMatcher.whitespace().or(CharMatcher.is(';')).trimTrailingFrom(typed);
    }

    public static String string(String text) {
        return '\'' + text.replace("'", "''") + '\'';
    }
}
