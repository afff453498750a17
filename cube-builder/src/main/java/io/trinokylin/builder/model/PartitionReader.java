package io.trinokylin.builder.model;

import static java.util.Locale.ENGLISH;
import static java.util.stream.Collectors.joining;

import io.trino.sql.ExpressionFormatter;
import io.trinokylin.builder.source.SourceCatalog;
import io.trinokylin.builder.source.TimeSql;
import io.trinokylin.builder.yaml.YamlValue;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.model.Column;
import io.trinokylin.store.model.ModelExpression;
import io.trinokylin.store.model.TableName;
import io.trinokylin.store.model.TimeAxis;
import io.trinokylin.store.time.TimeFormat;
import io.trinokylin.store.time.TimeRange;
import io.trinokylin.store.time.Unit;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** Reads the section that says which column segments are cut by. */
record PartitionReader(SourceCatalog catalog, Scope scope, TableName fact) {
    Optional<TimeAxis> read(YamlValue section) {
        Function<String, YamlValue> field = section.fields("column", "format", "time_column", "time_format", "start");
        YamlValue columnValue = field.apply("column").required("order_date");
        YamlValue formatValue = field.apply("format");
        Optional<TimeFormat> written = formatValue.as(TimeFormat::parse);
        Optional<TimeAxis> axis = Scope.read(columnValue, this::axisOf)
                .filter(_ -> written.isPresent() || !formatValue.present())
                .flatMap(bare -> (formatValue.present() ? formatValue : columnValue)
                        .attempt(() -> new TimeAxis(
                                bare.column(),
                                format(bare, written),
                                Optional.empty(),
                                Optional.empty(),
                                bare.expression())));
        if (axis.isPresent() && field.apply("time_column").present()) {
            TimeAxis days = axis.get();
            axis = Scope.read(
                    field.apply("time_column"),
                    name -> withTimeOfDay(
                            days,
                            checked(factColumn(name)),
                            field.apply("time_format").text()));
        }
        return axis.map(found -> found.withStart(field.apply("start")
                .as(text -> found.check(new TimeRange(found.parse(text), TimeRange.ALL.end()))
                        .start())));
    }

    /**
     * Returns the axis of a column or an expression, with no format yet. A timestamp with a zone is cut by its time in
     * UTC.
     */
    private TimeAxis axisOf(String text) {
        ModelExpression expression;
        try {
            expression = factColumn(text).expression();
        } catch (BadInputException notAColumn) {
            expression = scope.expression(scope.parseNameOrSql(text));
            if (expression.asColumn().isPresent()
                    || !expression.columns().stream().allMatch(Column::ofFact)) {
                throw new BadInputException(
                        "%s is not in the fact table %s. Name one of its columns, or an expression of them"
                                .formatted(text, fact));
            }
        }
        if (expression.type().matches("timestamp.* with time zone")) {
            expression = scope.expression(scope.parseNameOrSql("CAST(at_timezone(%s, 'UTC') AS timestamp(12))"
                    .formatted(ExpressionFormatter.formatExpression(scope.parseNameOrSql(text)))));
        }
        Column column = expression
                .asColumn()
                .orElse(new Column(
                        expression.columns().getFirst().alias(),
                        text.strip().toLowerCase(ENGLISH),
                        expression.type(),
                        ""));
        return new TimeAxis(
                checked(column),
                TimeFormat.EPOCH_MILLIS,
                Optional.empty(),
                Optional.empty(),
                Optional.of(expression).filter(computed -> computed.asColumn().isEmpty()));
    }

    private Column factColumn(String name) {
        Column column = scope.factColumn(name);
        if (!column.ofFact()) {
            throw new BadInputException(
                    "%s is not in the fact table %s. Name one of its columns".formatted(column.qualifiedName(), fact));
        }
        return column;
    }

    private static Column checked(Column column) {
        if (!TimeAxis.isTemporal(column.type())
                && !TimeAxis.isInteger(column.type())
                && !TimeAxis.isText(column.type())) {
            throw new BadInputException("%s is of type %s. Name a date, timestamp, text or integer column"
                    .formatted(column.name(), column.type()));
        }
        return column;
    }

    private TimeFormat format(TimeAxis axis, Optional<TimeFormat> written) {
        Column column = axis.column();
        if (TimeAxis.isTemporal(column.type())) {
            return TimeFormat.EPOCH_MILLIS;
        }
        Predicate<TimeFormat> fitsType = format -> format.fits(column.type());
        if (written.isPresent() && !fitsType.test(written.get())) {
            throw new BadInputException("A column of type %s cannot have the format %s"
                    .formatted(column.type(), written.get().pattern()));
        }
        boolean ofPartitions = catalog.describe(fact).isPartitionedBy(axis);
        List<String> samples = catalog.sample(fact, TimeSql.onSource(axis).value(), ofPartitions).stream()
                .sorted()
                .toList();
        // A table may have any number of partitions that are not dates. In other columns, most values must be times.
        Predicate<TimeFormat> plausible =
                format -> format.countTimes(samples) > (ofPartitions ? 0 : samples.size() / 2);
        List<TimeFormat> detected = TimeFormat.detect(samples).stream()
                .filter(fitsType.and(plausible))
                .toList();
        if (written.isPresent()
                && (samples.isEmpty()
                        || written.get().epoch()
                        || plausible.test(written.get())
                        || (ofPartitions && detected.isEmpty()))) {
            return written.get();
        }
        if (written.isEmpty() && detected.size() == 1) {
            return detected.getFirst();
        }
        String values = samples.isEmpty()
                ? column.name() + " has no values yet"
                : column.name() + " has values like '" + samples.get(samples.size() / 2) + "'";
        throw new BadInputException("%s, %s. Write a line like: format: %s"
                .formatted(
                        values,
                        written.map(format -> "which are not " + format.pattern())
                                .orElse("so its format is not certain"),
                        detected.isEmpty()
                                ? "yyyyMMdd"
                                : detected.stream().map(TimeFormat::pattern).collect(joining(" or "))));
    }

    private static TimeAxis withTimeOfDay(TimeAxis axis, Column column, Optional<String> written) {
        if (axis.grain() != Unit.DAY || TimeAxis.isTemporal(column.type())) {
            throw new BadInputException(
                    "A time_column must be text or an integer, and goes only with a partition column of whole days");
        }
        boolean integer = TimeAxis.isInteger(column.type());
        String day = "yyyyMMdd ";
        String pattern = TimeFormat.parse(day + written.orElse(integer ? "HHmmss" : "HH:mm:ss"))
                .pattern()
                .substring(day.length());
        if (integer && !pattern.matches("[a-zA-Z]+")) {
            throw new BadInputException(
                    "An integer time_column cannot have the time_format %s. Write one like HH or HHmmss"
                            .formatted(pattern));
        }
        return new TimeAxis(
                axis.column(),
                axis.format(),
                Optional.of(new TimeAxis.TimeOfDay(column, pattern)),
                axis.start(),
                axis.expression());
    }
}
