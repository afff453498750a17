package io.trinokylin.builder.model;

import static java.util.Locale.ENGLISH;

import com.google.common.math.DoubleMath;
import io.trino.sql.tree.DecimalLiteral;
import io.trino.sql.tree.DoubleLiteral;
import io.trino.sql.tree.Expression;
import io.trino.sql.tree.FunctionCall;
import io.trino.sql.tree.LongLiteral;
import io.trinokylin.builder.yaml.YamlValue;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.Suggestions;
import io.trinokylin.store.measure.MeasureFunction;
import io.trinokylin.store.measure.StateKind;
import io.trinokylin.store.model.Measure;
import io.trinokylin.store.model.ModelExpression;
import io.trinokylin.store.model.TimeAxis;
import java.util.List;
import java.util.Optional;

/** Reads one measure, which is written as a call of an aggregate function. */
record MeasureReader(Scope scope) {
    private static final int MIN_TOP = 10;
    private static final int MAX_TOP = 10_000;
    private static final List<String> FUNCTIONS = List.of(
            "sum",
            "count",
            "min",
            "max",
            "avg",
            "bool_and",
            "bool_or",
            "variance",
            "stddev",
            "approx_distinct",
            "approx_percentile",
            "top_n");

    Optional<Measure> read(String name, YamlValue value) {
        return Scope.read(value.required("sum(price)"), sql -> parse(name, sql));
    }

    private Measure parse(String name, String sql) {
        FunctionCall call = plainCall(Scope.parse(sql))
                .orElseThrow(() -> new BadInputException(
                        "'%s' is not one plain call of an aggregate function. Write a measure like sum(price * quantity); queries can combine measures"
                                .formatted(sql)));
        String written = call.getName().toString();
        MeasureFunction function = MeasureFunction.of(written, call.isDistinct())
                .filter(known -> known != MeasureFunction.INTERSECT_COUNT)
                .orElseThrow(() -> new BadInputException("A measure cannot use %s%s. %s"
                        .formatted(
                                written,
                                call.isDistinct() ? "(DISTINCT)" : "",
                                call.isDistinct()
                                        ? "Make the column a dimension"
                                        : Suggestions.suggest(written, FUNCTIONS))));
        List<Expression> arguments = call.argumentValues();
        if (function == MeasureFunction.COUNT
                && (arguments.isEmpty() || (arguments.size() == 1 && arguments.getFirst() instanceof LongLiteral))) {
            return new Measure(name, sql, function, List.of(), 0);
        }
        if (function == MeasureFunction.TOP_N) {
            return topN(name, sql, arguments);
        }
        if (function == MeasureFunction.APPROX_DISTINCT && (arguments.size() == 1 || arguments.size() == 2)) {
            int bits = MeasureFunction.registerBits(
                            arguments.size() == 1 ? MeasureFunction.DEFAULT_ERROR : number(arguments.get(1)))
                    .orElseThrow(() -> new BadInputException(
                            "The error of approx_distinct must be a number from 0.0040625 to 0.26"));
            return new Measure(name, sql, function, List.of(argument(function, arguments.getFirst())), bits);
        }
        if (arguments.size() != 1) {
            throw new BadInputException("As a measure, %s takes one argument%s"
                    .formatted(
                            written,
                            function == MeasureFunction.APPROX_PERCENTILE
                                    ? ". Each query chooses its own fractions"
                                    : ""));
        }
        return new Measure(name, sql, function, List.of(argument(function, arguments.getFirst())), 0);
    }

    private Measure topN(String name, String sql, List<Expression> arguments) {
        FunctionCall sum = arguments.stream()
                .findFirst()
                .flatMap(MeasureReader::plainCall)
                .filter(call -> arguments.size() == 3
                        && call.getName().toString().equals("sum")
                        && !call.isDistinct()
                        && call.argumentValues().size() == 1)
                .orElseThrow(() -> new BadInputException("Write a top_n like: top_n(sum(price), seller, 100)"));
        double size = number(arguments.get(2));
        if (!(size >= MIN_TOP && size <= MAX_TOP && DoubleMath.isMathematicalInteger(size))) {
            throw new BadInputException(
                    "The N of top_n must be a whole number from %d to %d".formatted(MIN_TOP, MAX_TOP));
        }
        ModelExpression key = scope.expression(arguments.get(1));
        if (!StateKind.fitsInBitmap(key.type()) && !TimeAxis.isText(key.type())) {
            throw new BadInputException(
                    "The key of top_n cannot be of type %s. Use a number, text, a date or a timestamp"
                            .formatted(key.type()));
        }
        return new Measure(
                name,
                sql,
                MeasureFunction.TOP_N,
                List.of(argument(MeasureFunction.TOP_N, sum.argumentValues().getFirst()), key),
                (int) size);
    }

    private ModelExpression argument(MeasureFunction function, Expression expression) {
        ModelExpression argument = scope.expression(expression);
        boolean logical = function == MeasureFunction.BOOL_AND || function == MeasureFunction.BOOL_OR;
        if (!function.kinds().stream().allMatch(kind -> kind.accepts(argument.type()))
                || (logical && !argument.type().equals("boolean"))) {
            throw new BadInputException("%s cannot aggregate values of type %s. Cast them, or use another function"
                    .formatted(function.name().toLowerCase(ENGLISH), argument.type()));
        }
        return argument;
    }

    private static Optional<FunctionCall> plainCall(Expression expression) {
        return expression instanceof FunctionCall call
                        && call.getFilter().isEmpty()
                        && call.getWindow().isEmpty()
                        && call.getOrderBy().isEmpty()
                ? Optional.of(call)
                : Optional.empty();
    }

    /** Returns NaN for anything but a number. */
    private static double number(Expression expression) {
        return switch (expression) {
            case LongLiteral whole -> (double) whole.getParsedValue();
            case DecimalLiteral decimal -> Double.parseDouble(decimal.getValue());
            case DoubleLiteral floating -> floating.getValue();
            default -> Double.NaN;
        };
    }
}
