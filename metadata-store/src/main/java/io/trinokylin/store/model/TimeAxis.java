package io.trinokylin.store.model;

import io.trinokylin.store.BadInputException;
import io.trinokylin.store.time.TimeFormat;
import io.trinokylin.store.time.TimeRange;
import io.trinokylin.store.time.Unit;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The fact column that segments are cut by. Every row has a key on the axis, and keys sort by time.
 *
 * @param format how the column spells time; a date or a timestamp column is keyed by its epoch milliseconds
 * @param timeOfDay a second column that holds the time within the day
 * @param start builds leave out what is earlier
 * @param expression present if the column is computed. Rows on which it fails are undated
 */
public record TimeAxis(
        Column column,
        TimeFormat format,
        Optional<TimeOfDay> timeOfDay,
        Optional<LocalDateTime> start,
        Optional<ModelExpression> expression) {
    /** A column of times of day, with a pattern such as {@code HH:mm:ss}. A NULL there is the start of the day. */
    public record TimeOfDay(Column column, String pattern) {}

    public static boolean isTemporal(String type) {
        return type.matches("date|timestamp\\(\\d+\\)");
    }

    public static boolean isInteger(String type) {
        return type.matches("smallint|integer|bigint");
    }

    public static boolean isText(String type) {
        return type.matches("(var)?char.*");
    }

    /** Returns the fact table's columns that a row's time is made of. */
    public List<Column> columns() {
        return Stream.concat(
                        expression.map(ModelExpression::columns).orElse(List.of(column)).stream(),
                        timeOfDay.stream().map(TimeOfDay::column))
                .toList();
    }

    public TimeAxis withoutStart() {
        return withStart(Optional.empty());
    }

    public TimeAxis withStart(Optional<LocalDateTime> time) {
        return new TimeAxis(column, format, timeOfDay, time, expression);
    }

    /** Reads a time that a user typed: in the column's own format, or as {@link TimeRange#parse} does. */
    public LocalDateTime parse(String text) {
        return isTemporal(column.type())
                ? TimeRange.parse(text)
                : keyFormat()
                        .read(text.strip())
                        .or(() -> format.read(text.strip()))
                        .orElseGet(() -> TimeRange.parse(text));
    }

    /** Returns whether a key that sorts among the times is one. {@code 20240201_bak} is not. */
    public boolean isTime(String key) {
        return (timeOfDay.isEmpty() && format.epoch()) || keyFormat().read(key).isPresent();
    }

    public Unit grain() {
        return timeOfDay.isPresent() ? keyFormat().grain() : columnGrain();
    }

    /** Returns the smallest step of time that the main column can tell apart. */
    public Unit columnGrain() {
        return column.type().equals("date") ? Unit.DAY : format.grain();
    }

    /** Returns the range if a segment can have it, and otherwise says why not. */
    public TimeRange check(TimeRange range) {
        if (!TimeRange.ALL.encloses(range)) {
            throw new BadInputException("The range %s is not within %s".formatted(range, TimeRange.ALL));
        }
        for (LocalDateTime bound : List.of(range.start(), range.end())) {
            LocalDateTime aligned = grain().truncate(bound);
            if (!aligned.equals(bound)) {
                throw new BadInputException(
                        "Column %s counts in whole %ss, so a range cannot start or end at %s. Use %s or %s"
                                .formatted(
                                        column.name(),
                                        grain().word(),
                                        TimeRange.format(bound),
                                        TimeRange.format(aligned),
                                        TimeRange.format(grain().add(aligned, 1))));
            }
        }
        return range;
    }

    /** Returns the step of time that a dated key falls in. */
    public TimeRange timeOf(String key) {
        LocalDateTime time;
        if (timeOfDay.isEmpty() && format.epoch()) {
            time = format.grain().add(TimeRange.fromMillis(0), Long.parseLong(key));
        } else if (timeOfDay.isEmpty() && isInteger(column.type())) {
            time = format.floor(spelling -> Long.compare(Long.parseLong(key), Long.parseLong(spelling)))
                    .orElseThrow();
        } else {
            time = keyFormat().floor(key::compareTo).orElseThrow();
        }
        return new TimeRange(time, grain().add(time, 1));
    }

    /** Returns how a key spells time: the column's format, followed by that of any time of day. */
    public TimeFormat keyFormat() {
        String date = column.type().equals("date") ? "yyyy-MM-dd" : format.pattern();
        return timeOfDay
                .map(time -> new TimeFormat(date + " " + time.pattern()))
                .orElse(format);
    }
}
