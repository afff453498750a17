package io.trinokylin.plugin.query;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.DoubleType.DOUBLE;

import com.google.common.base.Joiner;
import io.trino.spi.connector.AggregateFunction;
import io.trino.spi.type.Type;
import io.trinokylin.offer.Functions;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.expr.Exprs;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A GROUP BY over a {@link StarQuery}. Its columns are the keys, then the aggregates. */
public record Aggregation(List<Expr> keys, List<Aggregate> aggregates, ResultShape shape) {
    /** One call of an aggregate function. */
    public record Aggregate(String function, List<Expr> arguments, boolean distinct, Optional<Expr> filter, Type type) {
        public static final Aggregate ROWS = new Aggregate("count", List.of(), false, Optional.empty(), BIGINT);

        public static Optional<Aggregate> from(AggregateFunction call, Function<String, Optional<Expr>> variables) {
            Optional<Expr> filter = call.getFilter().flatMap(expression -> Exprs.from(expression, variables));
            if (!call.getSortItems().isEmpty()
                    || filter.isPresent() != call.getFilter().isPresent()) {
                return Optional.empty();
            }
            return Exprs.from(call.getArguments(), variables)
                    .map(arguments -> new Aggregate(
                            call.getFunctionName(), arguments, call.isDistinct(), filter, call.getOutputType()));
        }

        /** Returns the aggregate with a further filter, which is evaluated only where its own is true. */
        public Aggregate where(Optional<Expr> more) {
            return new Aggregate(
                    function,
                    arguments,
                    distinct,
                    more.<Expr>map(second -> filter.<Expr>map(
                                            first -> Exprs.call(Exprs.CASE, BOOLEAN, first, second, Exprs.FALSE))
                                    .orElse(second))
                            .or(() -> filter),
                    type);
        }

        /** Returns the aggregate that a {@link Functions#SKETCH} is the first stage of, and any other as it is. */
        public Aggregate whole() {
            if (!function.equals(Functions.SKETCH)) {
                return this;
            }
            String name = arguments.get(1).toString();
            Stream<Expr> parameter = switch (name) {
                case "approx_percentile" -> Stream.of(Expr.Literal.of(DOUBLE, 0.5));
                case "approx_distinct" -> Stream.of(arguments.get(2));
                default -> Stream.empty();
            };
            return new Aggregate(
                    name,
                    Stream.concat(Stream.of(arguments.getFirst()), parameter).toList(),
                    name.equals("count"),
                    filter,
                    type);
        }

        @Override
        public String toString() {
            return function + "(" + (distinct ? "DISTINCT " : "")
                    + (arguments.isEmpty() ? "*" : Joiner.on(", ").join(arguments)) + ")"
                    + filter.map(condition -> " FILTER (WHERE " + condition + ")")
                            .orElse("");
        }
    }

    public Stream<Expr> expressions() {
        return Stream.concat(
                keys.stream(),
                aggregates.stream().flatMap(call -> Stream.concat(call.arguments().stream(), call.filter().stream())));
    }

    public Aggregation replace(Function<Expr.Field, Expr> replacement) {
        UnaryOperator<List<Expr>> all = expressions -> expressions.stream()
                .map(expression -> expression.replace(replacement))
                .toList();
        return new Aggregation(
                all.apply(keys),
                aggregates.stream()
                        .map(call -> new Aggregate(
                                call.function(),
                                all.apply(call.arguments()),
                                call.distinct(),
                                call.filter().map(filter -> filter.replace(replacement)),
                                call.type()))
                        .toList(),
                shape);
    }
}
