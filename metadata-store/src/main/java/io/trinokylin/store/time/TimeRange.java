package io.trinokylin.store.time;

import static java.util.Comparator.comparing;
import static java.util.Locale.ENGLISH;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Comparators;
import io.trinokylin.store.BadInputException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** A stretch of time, the start included and the end not. */
public record TimeRange(LocalDateTime start, LocalDateTime end) {
    /** All the time that segments can cover. Values outside it, such as 0 or 9999-12-31, count as undated. */
    public static final TimeRange ALL =
            new TimeRange(LocalDateTime.of(1900, 1, 1, 0, 0), LocalDateTime.of(2200, 1, 1, 0, 0));

    private static final List<String> DATE_PATTERNS = List.of(
            "uuuu-M-d", "uuuu/M/d", "uuuu.M.d", "d MMM uuuu", "d MMMM uuuu", "d-MMM-uuuu", "MMM d uuuu", "MMMM d uuuu");

    public TimeRange {
        if (!start.isBefore(end)) {
            throw new BadInputException(
                    "The range from %s to %s is empty: its end is not included, and must be after its start"
                            .formatted(format(start), format(end)));
        }
    }

    /**
     * Reads a month, a date or a timestamp in any spelling that cannot be misread: the year comes first, or the month
     * has its name.
     */
    public static LocalDateTime parse(String text) {
        String plain = CharMatcher.whitespace()
                .or(CharMatcher.is(','))
                .trimAndCollapseFrom(text, ' ')
                .replaceFirst("(?<=\\d)[Tt](?=\\d)", " ")
                .replaceFirst("^(\\d{4})(\\d\\d)(\\d\\d)\\b", "$1-$2-$3")
                .replaceFirst("^(\\d{4})[-/](\\d\\d?)$", "$1-$2-1");
        for (String date : DATE_PATTERNS) {
            try {
                return LocalDateTime.parse(
                        plain,
                        new DateTimeFormatterBuilder()
                                .parseCaseInsensitive()
                                .appendPattern(date)
                                .appendPattern("[ H[:mm[:ss")
                                .optionalStart()
                                .appendFraction(ChronoField.NANO_OF_SECOND, 1, 9, true)
                                .optionalEnd()
                                .optionalEnd()
                                .optionalEnd()
                                .optionalEnd()
                                .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
                                .toFormatter(ENGLISH)
                                .withResolverStyle(ResolverStyle.STRICT));
            } catch (DateTimeParseException _) {
                // The next pattern may fit.
            }
        }
        throw new BadInputException(
                "'%s' is not a date or a timestamp that can be read in only one way. Write it like 2024-01-31 or 2024-01-31T06:00"
                        .formatted(text));
    }

    public static String format(LocalDateTime time) {
        return time.toLocalTime().equals(LocalTime.MIDNIGHT)
                ? time.toLocalDate().toString()
                : time.toString();
    }

    public static long toMillis(LocalDateTime time) {
        return time.toInstant(ZoneOffset.UTC).toEpochMilli();
    }

    public static LocalDateTime fromMillis(long millis) {
        return LocalDateTime.ofInstant(Instant.ofEpochMilli(millis), ZoneOffset.UTC);
    }

    public boolean overlaps(TimeRange other) {
        return start.isBefore(other.end) && other.start.isBefore(end);
    }

    public boolean encloses(TimeRange other) {
        return !start.isAfter(other.start) && !end.isBefore(other.end);
    }

    /** Returns the smallest range that encloses both. */
    public TimeRange span(TimeRange other) {
        return new TimeRange(Comparators.min(start, other.start), Comparators.max(end, other.end));
    }

    public Optional<TimeRange> intersect(TimeRange other) {
        return overlaps(other)
                ? Optional.of(new TimeRange(Comparators.max(start, other.start), Comparators.min(end, other.end)))
                : Optional.empty();
    }

    /** Returns the parts of this range that none of the others covers, oldest first. */
    public List<TimeRange> minus(Collection<TimeRange> others) {
        List<TimeRange> gaps = new ArrayList<>();
        LocalDateTime covered = start;
        for (TimeRange other : others.stream()
                .filter(this::overlaps)
                .sorted(comparing(TimeRange::start))
                .toList()) {
            if (other.start.isAfter(covered)) {
                gaps.add(new TimeRange(covered, other.start));
            }
            covered = Comparators.max(covered, other.end);
        }
        if (covered.isBefore(end)) {
            gaps.add(new TimeRange(covered, end));
        }
        return gaps;
    }

    @Override
    public String toString() {
        return "[" + format(start) + ", " + format(end) + ")";
    }
}
