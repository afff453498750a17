package io.trinokylin.builder.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.regex.Pattern;

/** A statement of a SQL file, named by the comment on the line above it. */
public record NamedSql(String name, String sql) {
    private static final Pattern STATEMENT =
            Pattern.compile("(?:^-- (\\S+)\\n)?(?:^--.*\\n)*^([A-Za-z][^;]*);", Pattern.MULTILINE);

    /** Returns the statements of a file in which each starts a line and none has a semicolon inside it. */
    public static List<NamedSql> parse(String text) {
        return STATEMENT
                .matcher(text)
                .results()
                .map(match -> new NamedSql(requireNonNullElse(match.group(1), ""), match.group(2)))
                .toList();
    }

    /** Returns the text of a resource beside a class. */
    public static String resource(Class<?> owner, String name) {
        try {
            return Resources.toString(Resources.getResource(owner, name), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
