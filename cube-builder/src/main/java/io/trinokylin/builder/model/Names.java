package io.trinokylin.builder.model;

import static java.util.Locale.ENGLISH;

import io.trinokylin.store.BadInputException;
import io.trinokylin.store.model.TableName;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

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

    /** Reads {@code schema.table}, where either part may be in double quotes. */
    static TableName table(String text) {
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
