package io.trinokylin.store.time;

import static java.util.Locale.ENGLISH;

import io.trinokylin.store.BadInputException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A length of time, such as {@code 90m} or {@code 7 days}.
 *
 * @param calendar whether it was written as a bare unit, such as {@code month}, and so means the calendar's own periods
 */
public record Interval(int amount, Unit unit, boolean calendar) {
    private static final Pattern SYNTAX = Pattern.compile("(\\d{1,6})?\\s*([a-z]+)");

    public static Interval parse(String text) {
        Matcher matcher = SYNTAX.matcher(text.strip().toLowerCase(ENGLISH));
        Optional<Unit> unit = matcher.matches() ? Unit.named(matcher.group(2)) : Optional.empty();
        if (unit.isEmpty()) {
            throw new BadInputException(
                    "'%s' is not a length of time. Write a whole number and a unit, like 30s, 15m, 1h, 7d or 3 months"
                            .formatted(text));
        }
        String amount = matcher.group(1);
        return new Interval(amount == null ? 1 : Integer.parseInt(amount), unit.get(), amount == null);
    }

    public static Interval parsePositive(String text) {
        Interval interval = parse(text);
        if (interval.amount == 0) {
            throw new BadInputException("'%s' must be longer than zero".formatted(text));
        }
        return interval;
    }

    public LocalDateTime after(LocalDateTime time) {
        return unit.add(time, amount);
    }

    public LocalDateTime before(LocalDateTime time) {
        return unit.add(time, -amount);
    }

    public Duration typicalLength() {
        return unit.typicalLength().multipliedBy(amount);
    }

    /**
     * Returns the period that holds the time, on a grid of such periods that is the same for every cube and every run.
     */
    public TimeRange periodOf(LocalDateTime time) {
        LocalDateTime origin = TimeRange.ALL.start();
        LocalDateTime start = unit.add(origin, unit.between(origin, time) / amount * amount);
        return new TimeRange(start, after(start));
    }

    @Override
    public String toString() {
        return calendar ? unit.word() : amount + " " + unit.word() + (amount == 1 ? "" : "s");
    }
}
