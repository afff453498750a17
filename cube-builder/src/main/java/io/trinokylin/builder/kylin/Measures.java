package io.trinokylin.builder.kylin;

import static java.util.Locale.ENGLISH;

import com.fasterxml.jackson.databind.JsonNode;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.measure.MeasureFunction;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Converts the measures of one cube. */
final class Measures {
    private static final Pattern SIZE = Pattern.compile("\\w+\\((\\d{1,6}).*");

    final Map<String, String> definitions = new LinkedHashMap<>();
    final Map<String, String> extended = new LinkedHashMap<>();

    private final ModelDesc model;
    private final Collection<String> dimensions;

    Measures(ModelDesc model, String cube, List<JsonNode> measures, Collection<String> dimensions) {
        this.model = model;
        this.dimensions = dimensions;
        for (JsonNode measure : measures) {
            String name = Json.required(measure, "name");
            model.notes
                    .attempt(
                            "the measure %s of %s".formatted(name, cube), () -> convert(name, measure.path("function")))
                    .flatMap(sql -> sql)
                    .ifPresent(sql -> definitions.put(name, sql));
        }
    }

    /** Kylin 5 has an array of parameters, and earlier versions a linked list. */
    private List<Columns.Ref> columns(JsonNode function) {
        return Stream.concat(
                        Json.list(function.path("parameters")).stream(),
                        Stream.iterate(
                                function.path("parameter"),
                                JsonNode::isObject,
                                parameter -> parameter.path("next_parameter")))
                .filter(parameter -> Json.name(parameter.path("type")).equals(Optional.of("column")))
                .map(parameter -> model.columns.resolve(Json.required(parameter, "value")))
                .toList();
    }

    private Optional<String> convert(String name, JsonNode function) {
        String kind = Json.required(function, "expression");
        String type = Json.name(function.path("returntype")).orElse("");
        List<Columns.Ref> columns = columns(function);
        Matcher size = SIZE.matcher(type);
        int parameter = size.matches() ? Integer.parseInt(size.group(1)) : 0;
        if (columns.isEmpty() && Set.of("count", "sum").contains(kind)) {
            return Optional.of("count(*)");
        }
        if (kind.equals("top_n") && columns.size() == 1) {
            return Optional.of(
                    "top_n(count(*), %s, %d)".formatted(columns.getFirst().sql(), Math.clamp(parameter, 10, 10_000)));
        }
        if (kind.equals("raw")) {
            throw new BadInputException(
                    "there are no RAW measures. List the columns under table_indexes for detail queries");
        }
        if (!Set.of(
                        "sum",
                        "min",
                        "max",
                        "count",
                        "count_distinct",
                        "percentile",
                        "percentile_approx",
                        "top_n",
                        "extended_column")
                .contains(kind)) {
            throw new BadInputException("there is no measure like " + kind.toUpperCase(ENGLISH));
        }
        if (columns.size() != (kind.matches("top_n|extended_column") ? 2 : 1)) {
            throw new BadInputException(
                    "this %s is of %d columns".formatted(kind.toUpperCase(ENGLISH), columns.size()));
        }
        String first = columns.getFirst().sql();
        return switch (kind) {
            case "count_distinct" ->
                Optional.of(
                        type.startsWith("hllc")
                                ? sketch(name, first, parameter)
                                : "count(DISTINCT %s)".formatted(first));
            case "percentile", "percentile_approx" -> Optional.of("approx_percentile(%s)".formatted(first));
            case "top_n" ->
                Optional.of("top_n(sum(%s), %s, %d)"
                        .formatted(first, columns.getLast().sql(), Math.clamp(parameter, 10, 10_000)));
            case "extended_column" -> {
                if (!dimensions.contains(columns.getFirst().toString())) {
                    throw new BadInputException("its host is no dimension");
                }
                if (!dimensions.contains(columns.getLast().toString())) {
                    extended.put(
                            columns.getLast().toString(), columns.getFirst().toString());
                }
                yield Optional.empty();
            }
            default -> Optional.of("%s(%s)".formatted(kind, first));
        };
    }

    /** A sketch that is coarser than Trino's default would not answer a plain approx_distinct. */
    private String sketch(String name, String column, int bits) {
        model.notes.add(
                "The measure %s is a sketch. It answers approx_distinct, and count(DISTINCT) only under the session property approximate_count_distinct"
                        .formatted(name));
        BigDecimal error = BigDecimal.valueOf(1.04 / Math.sqrt(1 << Math.clamp(bits, 4, 16)))
                .setScale(7, RoundingMode.CEILING)
                .stripTrailingZeros();
        return "approx_distinct(%s%s)"
                .formatted(column, error.doubleValue() < MeasureFunction.DEFAULT_ERROR ? ", " + error : "");
    }
}
