package io.trinokylin.builder.model;

import static java.util.Locale.ENGLISH;

import io.trino.sql.tree.Expression;
import io.trino.sql.tree.FunctionCall;
import io.trino.sql.tree.LongLiteral;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.measure.Measure;
import io.trinokylin.store.measure.MeasureFunction;
import io.trinokylin.store.model.Formula;
import io.trinokylin.store.yaml.Problems;
import io.trinokylin.store.yaml.YamlValue;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Reads one measure, which is written as a call of an aggregate function. */
record MeasureReader(Scope scope) {
    Optional<Measure> read(String name, YamlValue value) {
        return Scope.read(value.required("sum(price)"), sql -> parse(name, sql));
    }

    private Measure parse(String name, String sql) {
        if (!(Scope.parse(sql) instanceof FunctionCall call)
                || call.getFilter().isPresent()
                || call.getWindow().isPresent()
                || call.getOrderBy().isPresent()) {
            throw new BadInputException(
                    "'%s' is not one plain call of an aggregate function. Write a measure like sum(price * quantity); queries can combine measures"
                            .formatted(sql));
        }
        String written = call.getName().toString();
        MeasureFunction function = MeasureFunction.named(written)
                .filter(_ -> !call.isDistinct())
                .orElseThrow(() -> new BadInputException("A measure cannot use %s%s. %s"
                        .formatted(
                                written,
                                call.isDistinct() ? "(DISTINCT)" : "",
                                Problems.suggest(
                                        written,
                                        Arrays.stream(MeasureFunction.values())
                                                .map(known -> known.name().toLowerCase(ENGLISH))
                                                .toList()))));
        List<Expression> arguments = call.argumentValues();
        if (function == MeasureFunction.COUNT
                && (arguments.isEmpty() || (arguments.size() == 1 && arguments.getFirst() instanceof LongLiteral))) {
            return new Measure(name, sql, function, List.of());
        }
        if (arguments.size() != 1) {
            throw new BadInputException("%s takes one argument".formatted(written));
        }
        Formula argument = scope.formula(arguments.getFirst());
        if (!function.kinds().stream().allMatch(kind -> kind.accepts(argument.type()))) {
            throw new BadInputException("%s cannot aggregate values of type %s. Cast them, or use another function"
                    .formatted(written, argument.type()));
        }
        return new Measure(name, sql, function, List.of(argument));
    }
}
