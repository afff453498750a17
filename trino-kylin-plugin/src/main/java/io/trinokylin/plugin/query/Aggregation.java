package io.trinokylin.plugin.query;

import static io.trino.spi.type.BigintType.BIGINT;

import com.google.common.base.Joiner;
import io.trino.spi.connector.AggregateFunction;
import io.trino.spi.type.Type;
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
