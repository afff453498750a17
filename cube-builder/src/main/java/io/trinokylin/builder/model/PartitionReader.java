package io.trinokylin.builder.model;

import static java.util.stream.Collectors.joining;

import io.trinokylin.builder.source.SourceCatalog;
import io.trinokylin.builder.yaml.YamlValue;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.model.Column;
import io.trinokylin.store.model.TableName;
import io.trinokylin.store.model.TimeAxis;
import io.trinokylin.store.time.TimeFormat;
import io.trinokylin.store.time.TimeRange;
import io.trinokylin.store.time.Unit;
import java.time.LocalDateTime;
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
        Optional<LocalDateTime> start = field.apply("start").as(TimeRange::parse);
        return Scope.read(columnValue, this::factColumn)
                .filter(_ -> written.isPresent() || !formatValue.present())
                .flatMap(column -> (formatValue.present() ? formatValue : columnValue)
                        .attempt(() -> new TimeAxis(column, format(column, written), Optional.empty(), start)))
                .flatMap(axis -> field.apply("time_column").present()
                        ? Scope.read(
                                field.apply("time_column"),
                                name -> withTimeOfDay(
                                        axis,
                                        factColumn(name),
                                        field.apply("time_format").text()))
                        : Optional.of(axis))
                .map(axis -> {
                    start.ifPresent(time ->
                            field.apply("start").attempt(() -> axis.check(new TimeRange(time, TimeRange.ALL.end()))));
                    return axis;
                });
    }

    private Column factColumn(String name) {
        Column column = scope.factColumn(name);
        if (!column.ofFact()) {
            throw new BadInputException(
                    "%s is not in the fact table %s. Name one of its columns".formatted(column.qualifiedName(), fact));
        }
        if (!TimeAxis.isTemporal(column.type())
                && !TimeAxis.isInteger(column.type())
                && !TimeAxis.isText(column.type())) {
            throw new BadInputException("%s is of type %s. Name a date, timestamp, text or integer column"
                    .formatted(column.name(), column.type()));
        }
        return column;
    }

    private TimeFormat format(Column column, Optional<TimeFormat> written) {
        if (TimeAxis.isTemporal(column.type())) {
            return TimeFormat.EPOCH_MILLIS;
        }
        Predicate<TimeFormat> fitsType = format -> format.fits(column.type());
        if (written.isPresent() && !fitsType.test(written.get())) {
            throw new BadInputException("A column of type %s cannot have the format %s"
                    .formatted(column.type(), written.get().pattern()));
        }
        List<String> samples =
                catalog.sample(fact, column.name()).stream().sorted().toList();
        if (written.isPresent()
                && (samples.isEmpty() || written.get().epoch() || written.get().readsMost(samples))) {
            return written.get();
        }
        List<TimeFormat> detected =
                TimeFormat.detect(samples).stream().filter(fitsType).toList();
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
                axis.column(), axis.format(), Optional.of(new TimeAxis.TimeOfDay(column, pattern)), axis.start());
    }
}
