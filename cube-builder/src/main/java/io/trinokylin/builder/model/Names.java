package io.trinokylin.builder.model;

import static java.util.Locale.ENGLISH;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import io.trino.sql.parser.ParsingException;
import io.trino.sql.parser.SqlParser;
import io.trino.sql.tree.Identifier;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.Sql;
import io.trinokylin.store.model.TableName;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The rules for the names in a model file. */
public final class Names {
    private Names() {}

    /** Checks the name of a project, a model, a cube or an alias. */
    public static String plain(String text) {
        String name = text.toLowerCase(ENGLISH);
        if (!name.matches("[\\p{L}\\p{N}_][\\p{L}\\p{N}_-]{0,99}")) {
            throw new BadInputException(
                    "'%s' is not a valid name. Use up to 100 letters, digits, _ and -".formatted(text));
        }
        return name;
    }

    /** Makes a valid name of any text. */
    public static String plainFrom(String text) {
        String name = Ascii.truncate(
                CharMatcher.is('_').trimFrom(text.toLowerCase(ENGLISH).replaceAll("[^\\p{L}\\p{N}]+", "_")), 80, "");
        return name.isEmpty() ? "unnamed" : name;
    }

    /** Returns a name, with a number added if it is taken. */
    public static String unused(String name, Predicate<String> taken) {
        return IntStream.iterate(1, number -> number + 1)
                .mapToObj(number -> number == 1 ? name : name + "_" + number)
                .filter(taken.negate())
                .findFirst()
                .orElseThrow();
    }

    /** Returns a name as SQL, in quotes only if it needs them. */
    public static String sql(String name) {
        try {
            return name.matches("[a-z_][a-z0-9_]*") && new SqlParser().createExpression(name) instanceof Identifier
                    ? name
                    : Sql.identifier(name);
        } catch (ParsingException reserved) {
            return Sql.identifier(name);
        }
    }

    /** Returns the text that {@link #table} reads. */
    public static String spell(TableName table) {
        return Stream.of(table.schema(), table.name())
                .map(part -> part.matches("\\w+") ? part : Sql.identifier(part))
                .collect(joining("."));
    }

    /** Reads {@code schema.table}, where either part may be in double quotes. */
    public static TableName table(String text) {
        String part = "(\"(?:[^\"]|\"\")+\"|[^.\"]+)";
        Matcher matcher = Pattern.compile(part + "\\." + part).matcher(text);
        if (text.length() > 500 || !matcher.matches()) {
            throw new BadInputException(
                    "'%s' is not a table's name. Write it as schema.table, without the catalog".formatted(text));
        }
        return new TableName(unquote(matcher.group(1)), unquote(matcher.group(2)));
    }

    static String unquote(String text) {
        boolean quoted = text.length() > 1 && text.startsWith("\"") && text.endsWith("\"");
        return (quoted ? text.substring(1, text.length() - 1).replace("\"\"", "\"") : text.strip())
                .toLowerCase(ENGLISH);
    }
}
