package io.trinokylin.store.time;

import static java.util.Locale.ENGLISH;

import io.trinokylin.store.BadInputException;
import io.trinokylin.store.Sql;
import io.trinokylin.store.model.Column;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The fact column that segments are cut by. Every row has a key on the axis, and keys sort by time.
 *
 * @param format how the column spells time; a date or a timestamp column is keyed by its epoch milliseconds
 * @param timeOfDay a second column that holds the time within the day
 * @param start builds leave out what is earlier
 */
public record TimeAxis(Column column, TimeFormat format, Optional<TimeOfDay> timeOfDay, Optional<LocalDateTime> start) {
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

    public List<Column> columns() {
        return Stream.concat(Stream.of(column), timeOfDay.stream().map(TimeOfDay::column))
                .toList();
    }

    public TimeAxis withoutStart() {
        return new TimeAxis(column, format, timeOfDay, Optional.empty());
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

    /** Returns the SQL for a row's key, given the SQL that refers to a column. */
    public String keySql(Function<Column, String> reference) {
        String value = reference.apply(column);
        if (timeOfDay.isPresent()) {
            TimeOfDay time = timeOfDay.get();
            String text = "CAST(%s AS varchar)".formatted(reference.apply(time.column()));
            String padded = isInteger(time.column().type())
                    ? "lpad(%s, %d, '0')".formatted(text, time.pattern().length())
                    : text;
            String midnight =
                    DateTimeFormatter.ofPattern(time.pattern(), ENGLISH).format(LocalTime.MIDNIGHT);
            return "CAST(%s AS varchar) || ' ' || greatest(coalesce(%s, ''), %s)"
                    .formatted(value, padded, Sql.string(midnight));
        }
        return isText(column.type()) ? "CAST(%s AS varchar)".formatted(value) : value;
    }

    /** Returns the SQL that spells a key the way {@link #timeOf} reads it. */
    public String keyTextSql(String key) {
        if (timeOfDay.isEmpty() && isTemporal(column.type())) {
            return "CAST(date_diff('millisecond', %s, date_trunc('millisecond', CAST(%s AS timestamp(9)))) + %d AS varchar)"
                    .formatted(timestamp(TimeRange.ALL.start()), key, TimeRange.toMillis(TimeRange.ALL.start()));
        }
        return "CAST(%s AS varchar)".formatted(key);
    }

    /** Returns the SQL that is true for the rows of a range or, given none, for the undated rows. It is never NULL. */
    public String predicateSql(Optional<TimeRange> range, Function<Column, String> reference) {
        TimeRange bounds = range.orElse(TimeRange.ALL);
        String within = "(%1$s IS NOT NULL AND %1$s >= %2$s AND %1$s < %3$s)"
                .formatted(keySql(reference), literal(bounds.start()), literal(bounds.end()));
        return range.isPresent() ? within : "NOT " + within;
    }

    private String literal(LocalDateTime time) {
        if (timeOfDay.isPresent() || isText(column.type())) {
            return Sql.string(keyFormat().format(time));
        }
        if (column.type().equals("date")) {
            return "DATE '" + time.toLocalDate() + "'";
        }
        return isTemporal(column.type()) ? timestamp(time) : format.format(time);
    }

    private static String timestamp(LocalDateTime time) {
        return "TIMESTAMP '" + new TimeFormat("yyyy-MM-dd HH:mm:ss.SSS").format(time) + "'";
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

    private TimeFormat keyFormat() {
        String date = column.type().equals("date") ? "yyyy-MM-dd" : format.pattern();
        return timeOfDay
                .map(time -> new TimeFormat(date + " " + time.pattern()))
                .orElse(format);
    }
}
