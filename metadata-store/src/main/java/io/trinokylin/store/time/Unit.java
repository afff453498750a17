package io.trinokylin.store.time;

import static java.util.Locale.ENGLISH;

import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.util.Arrays;
import java.util.Optional;

/** A unit of the calendar. */
public enum Unit {
    MILLISECOND(ChronoUnit.MILLIS, 1, "ms"),
    SECOND(ChronoUnit.SECONDS, 1, "s|secs?"),
    MINUTE(ChronoUnit.MINUTES, 1, "m|mins?"),
    HOUR(ChronoUnit.HOURS, 1, "h"),
    DAY(ChronoUnit.DAYS, 1, "d"),
    WEEK(ChronoUnit.WEEKS, 1, "w"),
    MONTH(ChronoUnit.MONTHS, 1, "mo"),
    QUARTER(ChronoUnit.MONTHS, 3, "q"),
    YEAR(ChronoUnit.YEARS, 1, "y");

    private final ChronoUnit unit;
    private final int multiple;
    private final String abbreviations;

    Unit(ChronoUnit unit, int multiple, String abbreviations) {
        this.unit = unit;
        this.multiple = multiple;
        this.abbreviations = abbreviations;
    }

    static Optional<Unit> named(String word) {
        return Arrays.stream(values())
                .filter(unit -> word.matches(unit.word() + "s?|" + unit.abbreviations))
                .findFirst();
    }

    public String word() {
        return name().toLowerCase(ENGLISH);
    }

    public LocalDateTime add(LocalDateTime time, long amount) {
        return time.plus(amount * multiple, unit);
    }

    /** Returns how many whole units lie between two times. */
    public long between(LocalDateTime start, LocalDateTime end) {
        return unit.between(start, end) / multiple;
    }

    /** Returns the start of the unit that holds the time. Weeks start on Monday. */
    public LocalDateTime truncate(LocalDateTime time) {
        LocalDateTime day = time.truncatedTo(ChronoUnit.DAYS);
        return switch (this) {
            case WEEK -> day.with(DayOfWeek.MONDAY);
            case MONTH -> day.withDayOfMonth(1);
            case QUARTER -> day.with(IsoFields.DAY_OF_QUARTER, 1);
            case YEAR -> day.withDayOfYear(1);
            default -> time.truncatedTo(unit);
        };
    }

    public Duration typicalLength() {
        return unit.getDuration().multipliedBy(multiple);
    }
}
