package io.trinokylin.plugin.query;

import com.google.errorprone.annotations.FormatMethod;
import io.trinokylin.plugin.expr.Expr;
import java.util.Arrays;
import java.util.function.Supplier;

/** Why a cube cannot answer a query. */
public final class NoMatch extends Exception {
    /** How far matching got, so that the nearest miss can be reported. */
    public enum Stage {
        JOINS,
        COLUMNS,
        CUBOIDS,
        FRESHNESS,
        /** The cube fits, and holds a part of the rows that the query needs. */
        PARTIAL,
        /** That part is too small to be worth reading. */
        OUTGROWN
    }

    private final Stage stage;
    private final transient Supplier<String> withoutValues;

    @FormatMethod
    public NoMatch(Stage stage, String format, Object... arguments) {
        super(String.format(format, arguments), null, false, false);
        this.stage = stage;
        this.withoutValues = () -> String.format(
                format,
                Arrays.stream(arguments)
                        .map(argument -> withoutValues(stage, argument))
                        .toArray());
    }

    private static Object withoutValues(Stage stage, Object argument) {
        return switch (argument) {
            case Expr expression -> RedactedSql.of(expression);
            case Aggregation.Aggregate call -> RedactedSql.of(call);

            // The names of partitions and segments would tell what the query filtered on.
            case String _ when stage.compareTo(Stage.FRESHNESS) >= 0 -> "?";
            default -> argument;
        };
    }

    /** Returns the message as it may be logged. */
    public String withoutValues() {
        return withoutValues.get();
    }

    public Stage stage() {
        return stage;
    }
}
