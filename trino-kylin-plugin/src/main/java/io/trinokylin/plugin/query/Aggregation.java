package io.trinokylin.plugin.query;

import static io.trino.spi.type.BigintType.BIGINT;

import com.google.common.base.Joiner;
import io.trino.spi.connector.AggregateFunction;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.type.Type;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.expr.Exprs;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A GROUP BY over a {@link StarQuery}. Its columns are the keys, then the aggregates. */
public record Aggregation(List<Expr> keys, List<Aggregate> aggregates, Wanted wanted) {
    /** One call of an aggregate function. */
    public record Aggregate(String function, List<Expr> arguments, boolean distinct, Optional<Expr> filter, Type type) {
        public static final Aggregate ROWS = new Aggregate("count", List.of(), false, Optional.empty(), BIGINT);

        static Optional<Aggregate> from(AggregateFunction call, Function<String, Optional<Expr>> variables) {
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

    public static Optional<Aggregation> from(
            List<ColumnHandle> groupBy,
            List<AggregateFunction> calls,
            Map<String, ColumnHandle> assignments,
            Wanted wanted) {
        List<Expr> keys = groupBy.stream()
                .flatMap(column -> ExprColumn.expressionOf(column).stream())
                .toList();
        List<Aggregate> aggregates = calls.stream()
                .flatMap(call -> Aggregate.from(call, ExprColumn.variables(assignments)).stream())
                .toList();
        return keys.size() == groupBy.size() && aggregates.size() == calls.size()
                ? Optional.of(new Aggregation(keys, aggregates, wanted))
                : Optional.empty();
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
                wanted);
    }
}
