package io.trinokylin.plugin.buckets;

import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.expr.Exprs;
import io.trinokylin.plugin.vector.TimeValues;
import io.trinokylin.store.time.Unit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/** The finest field of a time that a function or a format reads. */
final class TimeFields {
    /**
     * What a function reads.
     *
     * @param time the value whose fields it reads
     * @param risesWithin a unit in which its result never falls
     */
    record Read(Expr time, Unit unit, Optional<Unit> risesWithin) {}

    /** The unit that each function reads, and that within which it rises. */
    private static final Map<String, List<Unit>> FUNCTIONS = Map.of(
            "quarter",
            List.of(Unit.QUARTER, Unit.YEAR),
            "month",
            List.of(Unit.MONTH, Unit.YEAR),
            "week",
            List.of(Unit.WEEK, Unit.WEEK),
            "day",
            List.of(Unit.DAY, Unit.MONTH),
            "day_of_week",
            List.of(Unit.DAY, Unit.WEEK),
            "day_of_year",
            List.of(Unit.DAY, Unit.YEAR),
            "hour",
            List.of(Unit.HOUR, Unit.DAY),
            "minute",
            List.of(Unit.MINUTE, Unit.HOUR),
            "second",
            List.of(Unit.SECOND, Unit.MINUTE));

    private static final Map<String, String> SYNONYMS =
            Map.of("week_of_year", "week", "day_of_month", "day", "dow", "day_of_week", "doy", "day_of_year");

    /**
     * The letters of date_format and of format_datetime, by the unit that they read. An offset can change at any
     * minute.
     */
    private static final Map<Unit, String> MYSQL_LETTERS = Map.of(
            Unit.SECOND,
            "sSTr",
            Unit.MINUTE,
            "i",
            Unit.HOUR,
            "HhIklp",
            Unit.DAY,
            "aWdej",
            Unit.WEEK,
            "vx",
            Unit.MONTH,
            "bMmc",
            Unit.YEAR,
            "Yy%");

    private static final Map<Unit, String> JODA_LETTERS = Map.of(
            Unit.SECOND,
            "s",
            Unit.MINUTE,
            "mZz",
            Unit.HOUR,
            "HhKka",
            Unit.DAY,
            "dDeE",
            Unit.WEEK,
            "wx",
            Unit.MONTH,
            "M",
            Unit.YEAR,
            "yYGC");
    private static final Pattern MYSQL = Pattern.compile("%(.)");
    private static final Pattern JODA = Pattern.compile("'[^']*'|([a-zA-Z])");

    private TimeFields() {}

    /** Returns what a call reads of its first argument, if that is only some fields. */
    static Optional<Read> readBy(Expr.Apply call) {
        if (call.arguments().isEmpty() || !TimeValues.isTime(call.argument(0).type())) {
            return Optional.empty();
        }
        boolean mysql = call.function().equals("date_format");
        if ((mysql || call.function().equals("format_datetime"))
                && Exprs.unwiden(call.argument(1)) instanceof Expr.Literal pattern
                && !pattern.value().isNull()) {
            List<Unit> units = (mysql ? MYSQL : JODA)
                    .matcher(pattern.toString())
                    .results()
                    .map(match -> match.group(1))
                    .filter(Objects::nonNull)
                    .map(letter -> (mysql ? MYSQL_LETTERS : JODA_LETTERS)
                            .entrySet().stream()
                                    .filter(letters -> letters.getValue().contains(letter))
                                    .map(Map.Entry::getKey)
                                    .findFirst()
                                    .orElse(Unit.MILLISECOND))
                    .distinct()
                    .sorted()
                    .toList();
            Unit finest = units.isEmpty() ? Unit.YEAR : units.getFirst();

            // Weeks do not nest in months or years.
            return Optional.of(new Read(
                            asFormatted(call.argument(0)),
                            finest == Unit.WEEK && units.size() > 1 ? Unit.DAY : finest,
                            Optional.empty()))
                    .filter(_ -> finest != Unit.MILLISECOND);
        }
        return Optional.ofNullable(FUNCTIONS.get(SYNONYMS.getOrDefault(call.function(), call.function())))
                .map(units -> new Read(call.argument(0), units.getFirst(), Optional.of(units.getLast())));
    }

    /** Trino rounds a timestamp to milliseconds before it formats it, so 23:59:59.9995 is on the next day. */
    private static Expr asFormatted(Expr time) {
        return switch (time.type()) {
            case TimestampType type when type.getPrecision() > 3 -> Exprs.cast(time, TimestampType.TIMESTAMP_MILLIS);
            case TimestampWithTimeZoneType type
            when type.getPrecision() > 3 -> Exprs.cast(time, TimestampWithTimeZoneType.TIMESTAMP_TZ_MILLIS);
            default -> time;
        };
    }
}
