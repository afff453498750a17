package io.trinokylin.plugin.buckets;

import static io.trino.spi.type.DateType.DATE;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Locale.ENGLISH;

import io.trino.spi.type.DateType;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.TimeType;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarcharType;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.expr.Exprs;
import io.trinokylin.plugin.vector.TimeValues;
import io.trinokylin.plugin.vector.Types;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Tells in which argument, and on what condition, a function keeps or reverses the order of its input while its other
 * arguments stay the same.
 */
enum Monotonicity {
    NONE,

    ALWAYS,

    /** It reads the local time, down to hours or less. */
    READS_CLOCK,

    /** It reads the local date only. */
    READS_DATE,

    /** It turns a local time into an instant, or moves an instant by days on the local calendar. */
    THROUGH_LOCAL_TIME,

    /** It adds months, which gives several days of a long month the same result. */
    ADDS_MONTHS,

    /** Its result changes only where the input equals another argument. */
    AWAY_FROM_OPERANDS,

    /** It is a remainder, which rises while the quotient stays the same. */
    WITHIN_QUOTIENT,

    /** It writes a time as text, which sorts by time while years have four digits. */
    AS_TEXT,

    /** It takes the time of day, which rises within a day. */
    WITHIN_DAY;

    private static final Set<String> CLOCK_UNITS = Set.of("millisecond", "second", "minute", "hour");
    private static final Set<String> DAY_UNITS = Set.of("day", "week");

    static Monotonicity of(Expr.Apply call, int argument) {
        Type type = call.argument(argument).type();
        boolean first = argument == 0;
        return switch (call.function()) {
            case "$less_than",
                    "$less_than_or_equal",
                    "$greater_than",
                    "$greater_than_or_equal",
                    "least",
                    "greatest",
                    "$is_null",
                    "$negate" -> ALWAYS;
            case "$equal", "$not_equal", "$identical" -> AWAY_FROM_OPERANDS;
            case "$in", "$nullif" -> first ? AWAY_FROM_OPERANDS : NONE;
            case "$add", "$subtract" ->
                call.arguments().stream()
                                .anyMatch(operand ->
                                        operand.type().getDisplayName().equals("interval year to month"))
                        ? shift(type, "month")
                        : when(isNumber(type) || TimeValues.isTime(type));
            case "$multiply" -> when(isNumber(type) && isNumber(call.type()));
            case "$divide", "floor", "ceil", "ceiling", "round", "truncate", "from_unixtime", "from_unixtime_nanos" ->
                when(first && isNumber(type));
            case "$modulo", "$modulus", "mod" -> first && Types.isInteger(type) ? WITHIN_QUOTIENT : NONE;
            case "$cast" -> cast(type, call.type());
            case "to_unixtime", "at_timezone" -> when(first && type instanceof TimestampWithTimeZoneType);
            case "with_timezone" -> first ? THROUGH_LOCAL_TIME : NONE;
            case "date", "year", "year_of_week", "yow", "last_day_of_month" ->
                TimeValues.isTime(type) ? READS_DATE : NONE;
            case "date_trunc" ->
                !TimeValues.isTime(type)
                        ? NONE
                        : unit(call)
                                .map(unit -> CLOCK_UNITS.contains(unit) ? READS_CLOCK : READS_DATE)
                                .orElse(NONE);
            case "date_add" -> unit(call).map(unit -> shift(type, unit)).orElse(NONE);
            case "date_diff" ->
                when(TimeValues.isTime(type)
                        && unit(call)
                                .filter(unit -> CLOCK_UNITS.contains(unit)
                                        || (DAY_UNITS.contains(unit) && !(type instanceof TimestampWithTimeZoneType)))
                                .isPresent());
            case "to_iso8601" -> cast(type, VARCHAR);
            case "substr", "substring" ->
                when(first
                        && type instanceof VarcharType
                        && Exprs.unwiden(call.argument(1)) instanceof Expr.Literal start
                        && Objects.equals(start.value().getValue(), 1L));
            default -> NONE;
        };
    }

    private static Monotonicity shift(Type type, String unit) {
        if (!TimeValues.isTime(type) || type.equals(DATE) || CLOCK_UNITS.contains(unit)) {
            return when(TimeValues.isTime(type));
        }
        if (DAY_UNITS.contains(unit)) {
            return type instanceof TimestampWithTimeZoneType ? THROUGH_LOCAL_TIME : ALWAYS;
        }
        return ADDS_MONTHS;
    }

    private static Monotonicity cast(Type from, Type to) {
        if (!TimeValues.isTime(from)) {
            return when((isNumber(from) && isNumber(to)) || Types.widens(from, to));
        }
        boolean zoned = from instanceof TimestampWithTimeZoneType;
        return switch (to) {
            case TimestampWithTimeZoneType _ -> from instanceof TimestampType ? THROUGH_LOCAL_TIME : ALWAYS;
            case TimestampType _ -> READS_CLOCK;
            case DateType _ -> READS_DATE;
            case VarcharType _ when !zoned -> AS_TEXT;
            // Rounding would turn the last moment of a day into its first.
            case TimeType time
            when from instanceof TimestampType timestamp && time.getPrecision() >= timestamp.getPrecision() ->
                WITHIN_DAY;
            default -> NONE;
        };
    }

    private static Optional<String> unit(Expr.Apply call) {
        return Exprs.unwiden(call.argument(0)) instanceof Expr.Literal unit
                ? Optional.of(unit.toString().toLowerCase(ENGLISH))
                : Optional.empty();
    }

    private static boolean isNumber(Type type) {
        return Types.isInteger(type) || type instanceof DecimalType || type.equals(DOUBLE);
    }

    private static Monotonicity when(boolean monotonic) {
        return monotonic ? ALWAYS : NONE;
    }
}
