package io.trinokylin.plugin.expr;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.airlift.slice.Slice;
import io.trino.spi.expression.FunctionName;
import io.trino.spi.predicate.NullableValue;
import io.trino.spi.type.Type;
import io.trinokylin.plugin.vector.ValueBytes;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A scalar expression. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "@kind")
@JsonSubTypes({
    @JsonSubTypes.Type(Expr.Field.class),
    @JsonSubTypes.Type(Expr.Literal.class),
    @JsonSubTypes.Type(Expr.Apply.class)
})
public sealed interface Expr {
    Type type();

    /**
     * A column.
     *
     * @param relation says whose: a table's number in a query, an alias in a model, or empty for a cuboid
     */
    record Field(String relation, String name, Type type) implements Expr {
        /** Returns a column of a cuboid's files, or of another stored table. */
        public static Field stored(String name, Type type) {
            return new Field("", name, type);
        }

        /** Returns a column of the table at a position in a query. */
        public static Field ofTable(int table, String name, Type type) {
            return new Field(Integer.toString(table), name, type);
        }

        public boolean inFiles() {
            return relation.isEmpty();
        }

        /** Returns the position of its table in a query. */
        public int table() {
            return Integer.parseInt(relation);
        }

        @Override
        public String toString() {
            return name;
        }
    }

    /** A constant. It equals only one that no expression could tell from it. */
    record Literal(NullableValue value) implements Expr {
        public static Literal of(Type type, @Nullable Object value) {
            return new Literal(new NullableValue(type, value));
        }

        @Override
        public Type type() {
            return value.getType();
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Literal literal
                    && type().equals(literal.type())
                    && identity().equals(literal.identity());
        }

        @Override
        public int hashCode() {
            return identity().hashCode();
        }

        private Object identity() {
            Object own = value.getValue();
            return own instanceof Long || own instanceof Boolean || own instanceof Slice
                    ? own
                    : List.of(ValueBytes.of(value.asBlock(), 0));
        }

        @Override
        public String toString() {
            return value.isNull() ? "NULL" : String.valueOf(type().getObjectValue(value.asBlock(), 0));
        }
    }

    /** A call of a built-in function or operator, by the name that Trino's connector expressions give it. */
    record Apply(String function, List<Expr> arguments, Type type) implements Expr {
        public boolean calls(FunctionName name) {
            return function.equals(name.getName());
        }

        public Expr argument(int index) {
            return arguments.get(index);
        }

        @Override
        public String toString() {
            return Exprs.describe(this);
        }
    }

    /** Returns the columns that the expression reads, in order of appearance and with repeats. */
    default Stream<Field> fields() {
        return switch (this) {
            case Field field -> Stream.of(field);
            case Literal _ -> Stream.empty();
            case Apply apply -> apply.arguments().stream().flatMap(Expr::fields);
        };
    }

    /** Returns the expression with every column replaced. */
    default Expr replace(Function<Field, Expr> replacement) {
        return switch (this) {
            case Field field -> replacement.apply(field);
            case Literal literal -> literal;
            case Apply apply ->
                new Apply(
                        apply.function(),
                        apply.arguments().stream()
                                .map(argument -> argument.replace(replacement))
                                .toList(),
                        apply.type());
        };
    }
}
