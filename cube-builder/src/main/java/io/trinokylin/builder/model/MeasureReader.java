package io.trinokylin.builder.model;

import static java.util.Locale.ENGLISH;

import com.google.common.collect.Lists;
import com.google.common.math.DoubleMath;
import io.trino.sql.ExpressionFormatter;
import io.trino.sql.tree.DecimalLiteral;
import io.trino.sql.tree.DoubleLiteral;
import io.trino.sql.tree.Expression;
import io.trino.sql.tree.FunctionCall;
import io.trino.sql.tree.LongLiteral;
import io.trinokylin.builder.yaml.YamlValue;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.Sql;
import io.trinokylin.store.Suggestions;
import io.trinokylin.store.measure.MeasureFunction;
import io.trinokylin.store.measure.StateKind;
import io.trinokylin.store.model.ExpressionTree;
import io.trinokylin.store.model.Measure;
import io.trinokylin.store.model.ModelExpression;
import io.trinokylin.store.model.TimeAxis;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads one measure, which is written as a call of an aggregate function. */
record MeasureReader(Scope scope) {
    private static final int MIN_TOP = 10;
    private static final int MAX_TOP = 10_000;
    private static final ModelExpression ONE = ModelExpression.of(
            "BIGINT '1'", new ExpressionTree(ExpressionTree.Kind.CONSTANT, "1", "bigint", List.of()), List.of());
    private static final List<String> FUNCTIONS = List.of(
            "sum",
            "count",
            "count_if",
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
                .map(MeasureReader::withoutFilter)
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

    /** Moves a FILTER, and the condition of a count_if, into the call's first argument. */
    private static FunctionCall withoutFilter(FunctionCall call) {
        List<String> arguments =
                new ArrayList<>(Lists.transform(call.argumentValues(), ExpressionFormatter::formatExpression));
        String name = call.getName().toString();
        boolean countsIf = name.equals("count_if") && arguments.size() == 1;
        if (!countsIf && call.getFilter().isEmpty()) {
            return call;
        }
        if (arguments.isEmpty()) {
            arguments.add("1");
        } else if (countsIf) {
            arguments.set(0, "IF(%s, 1)".formatted(arguments.getFirst()));
        }
        call.getFilter()
                .ifPresent(filter -> arguments.set(
                        0, "IF(%s, %s)".formatted(ExpressionFormatter.formatExpression(filter), arguments.getFirst())));
        return (FunctionCall) Scope.parse("%s(%s%s)"
                .formatted(
                        Sql.identifier(countsIf ? "count" : name),
                        call.isDistinct() ? "DISTINCT " : "",
                        String.join(", ", arguments)));
    }

    /** Returns what a top_n adds up for a sum or a count. */
    private Optional<ModelExpression> summand(FunctionCall call) {
        List<Expression> arguments = call.argumentValues();
        boolean counts = call.getName().toString().equals("count");
        if (call.isDistinct()
                || call.getFilter().isPresent()
                || arguments.size() > 1
                || !(counts || (call.getName().toString().equals("sum") && arguments.size() == 1))) {
            return Optional.empty();
        }
        if (arguments.isEmpty()
                || (arguments.getFirst() instanceof LongLiteral constant
                        && (counts || constant.getParsedValue() == 1))) {
            return Optional.of(ONE);
        }
        return Optional.of(argument(
                MeasureFunction.TOP_N,
                counts
                        ? Scope.parse("CAST((%s) IS NOT NULL AS bigint)"
                                .formatted(ExpressionFormatter.formatExpression(arguments.getFirst())))
                        : arguments.getFirst()));
    }

    private Measure topN(String name, String sql, List<Expression> arguments) {
        ModelExpression summand = arguments.stream()
                .findFirst()
                .filter(_ -> arguments.size() == 3)
                .flatMap(MeasureReader::plainCall)
                .flatMap(this::summand)
                .orElseThrow(() -> new BadInputException(
                        "Write a top_n like: top_n(sum(price), seller, 100) or top_n(count(*), seller, 100)"));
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
        return new Measure(name, sql, MeasureFunction.TOP_N, List.of(summand, key), (int) size);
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
