package io.trinokylin.plugin.match;

import com.google.errorprone.annotations.FormatMethod;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.query.Aggregation;
import io.trinokylin.plugin.query.Shapes;
import java.util.Arrays;
import java.util.function.Supplier;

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

    private NoMatch(String prefix, NoMatch cause) {
        super(prefix + cause.getMessage(), null, false, false);
        this.stage = cause.stage;
        this.withoutValues = () -> prefix + cause.withoutValues();
    }

    /** Returns the reason as a sentence about a cube. */
    NoMatch of(String cube) {
        return new NoMatch("cube " + cube + " cannot answer, because ", this);
    }

    private static Object withoutValues(Stage stage, Object argument) {
        return switch (argument) {
            case Expr expression -> Shapes.of(expression);
            case Aggregation.Aggregate call -> Shapes.of(call);

            // The names of partitions and segments would tell what the query filtered on.
            case String _ when stage == Stage.FRESHNESS -> "?";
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
