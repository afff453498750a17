package io.trinokylin.builder.source;

import static java.util.Locale.ENGLISH;

import com.google.common.collect.Maps;
import io.trinokylin.store.Sql;
import io.trinokylin.store.model.Column;
import io.trinokylin.store.model.TimeAxis;
import io.trinokylin.store.time.TimeFormat;
import io.trinokylin.store.time.TimeRange;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes SQL about the rows' places on a time axis. */
public record TimeSql(TimeAxis axis, Function<Column, String> reference) {
    /** A string or a quoted name. Matching both keeps a name inside a string from being taken for a column. */
    private static final Pattern QUOTED = Pattern.compile("(?:'[^']*+')++|(?:\"[^\"]*+\")++");

    /** Returns the SQL for the columns of the fact table itself. */
    public static TimeSql onSource(TimeAxis axis) {
        return new TimeSql(axis, column -> Sql.identifier(column.name()));
    }

    /** Returns the SQL for the dimensions of a cuboid. */
    public static TimeSql onCuboid(TimeAxis axis) {
        return new TimeSql(axis, column -> Sql.identifier(column.id()));
    }

    /** Returns the SQL for the partition column's value. */
    public String value() {
        return axis.expression()
                .map(expression -> {
                    Map<String, Column> columns = Maps.uniqueIndex(expression.columns(), Column::sql);
                    return "TRY(%s)"
                            .formatted(QUOTED.matcher(expression.sql())
                                    .replaceAll(match ->
                                            Matcher.quoteReplacement(Optional.ofNullable(columns.get(match.group()))
                                                    .map(reference)
                                                    .orElse(match.group()))));
                })
                .orElseGet(() -> reference.apply(axis.column()));
    }

    /** Returns the SQL for a row's key. */
    String key() {
        String value = value();
        if (axis.timeOfDay().isPresent()) {
            TimeAxis.TimeOfDay time = axis.timeOfDay().get();
            String text = "CAST(%s AS varchar)".formatted(reference.apply(time.column()));
            String padded = TimeAxis.isInteger(time.column().type())
                    ? "lpad(%s, %d, '0')".formatted(text, time.pattern().length())
                    : text;
            String midnight =
                    DateTimeFormatter.ofPattern(time.pattern(), ENGLISH).format(LocalTime.MIDNIGHT);
            return "CAST(%s AS varchar) || ' ' || greatest(coalesce(%s, ''), %s)"
                    .formatted(value, padded, Sql.string(midnight));
        }
        return TimeAxis.isText(axis.column().type()) ? "CAST(%s AS varchar)".formatted(value) : value;
    }

    /** Returns the SQL that spells a key the way {@link TimeAxis#timeOf} reads it. */
    String text(String key) {
        if (axis.timeOfDay().isEmpty() && TimeAxis.isTemporal(axis.column().type())) {
            return "CAST(date_diff('millisecond', %s, date_trunc('millisecond', CAST(%s AS timestamp(9)))) + %d AS varchar)"
                    .formatted(timestamp(TimeRange.ALL.start()), key, TimeRange.toMillis(TimeRange.ALL.start()));
        }
        return "CAST(%s AS varchar)".formatted(key);
    }

    /** Returns the SQL that is true for the rows of a range or, given none, for the undated rows. It is never NULL. */
    public String within(Optional<TimeRange> range) {
        TimeRange bounds = range.orElse(TimeRange.ALL);
        String within = "(%1$s IS NOT NULL AND %1$s >= %2$s AND %1$s < %3$s)"
                .formatted(key(), literal(bounds.start()), literal(bounds.end()));
        return range.isPresent() ? within : "NOT " + within;
    }

    private String literal(LocalDateTime time) {
        String type = axis.column().type();
        if (axis.timeOfDay().isPresent() || TimeAxis.isText(type)) {
            return Sql.string(axis.keyFormat().format(time));
        }
        if (type.equals("date")) {
            return "DATE '" + time.toLocalDate() + "'";
        }
        return TimeAxis.isTemporal(type) ? timestamp(time) : axis.format().format(time);
    }

    private static String timestamp(LocalDateTime time) {
        return "TIMESTAMP '" + new TimeFormat("yyyy-MM-dd HH:mm:ss.SSS").format(time) + "'";
    }
}
