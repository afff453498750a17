package io.trinokylin.store.time;

import static java.util.Locale.ENGLISH;

import com.google.common.collect.Maps;
import io.trinokylin.store.BadInputException;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How a column spells time. Later times are spelled as greater values, so a range of time is a range of values, and a
 * value that does not parse still sorts into exactly one range.
 */
public record TimeFormat(String pattern) {
    public static final TimeFormat EPOCH_SECONDS = new TimeFormat("epoch_seconds");
    public static final TimeFormat EPOCH_MILLIS = new TimeFormat("epoch_millis");

    private static final List<String> FIELDS = List.of("yyyy", "MM", "dd", "HH", "mm", "ss", "SSS");
    private static final List<Unit> GRAINS =
            List.of(Unit.YEAR, Unit.MONTH, Unit.DAY, Unit.HOUR, Unit.MINUTE, Unit.SECOND, Unit.MILLISECOND);
    private static final Pattern LITERALS = Pattern.compile("'[^']+'|[-/:._ ]");
    private static final List<String> COMMON = List.of(
            "yyyy-MM-dd",
            "yyyyMMdd",
            "yyyy/MM/dd",
            "yyyy-MM",
            "yyyyMM",
            "yyyy/MM",
            "yyyy",
            "yyyy-MM-dd HH:mm:ss",
            "yyyy-MM-dd HH:mm:ss.SSS",
            "yyyy-MM-dd'T'HH:mm:ss.SSS'Z'",
            "yyyy-MM-dd'T'HH:mm:ss'Z'",
            "yyyy-MM-dd'T'HH:mm:ss",
            "yyyy-MM-dd HH:mm",
            "yyyy-MM-dd HH",
            "yyyy-MM-dd-HH",
            "yyyyMMddHH",
            "yyyyMMddHHmm",
            "yyyyMMddHHmmss");

    /** Reads a format that a user wrote. The fields' order is fixed, so their letter case does not matter. */
    public static TimeFormat parse(String text) {
        String name = text.strip().toLowerCase(ENGLISH);
        if (name.equals(EPOCH_SECONDS.pattern) || name.equals(EPOCH_MILLIS.pattern)) {
            return new TimeFormat(name);
        }
        String expected = String.join("", FIELDS);
        String fields = fields(text.strip());
        if (IntStream.rangeClosed(1, FIELDS.size())
                .noneMatch(count -> String.join("", FIELDS.subList(0, count)).equalsIgnoreCase(fields))) {
            throw notSorted(text);
        }
        int[] done = {0};
        String pattern = Pattern.compile("('[^']+')|[a-zA-Z]")
                .matcher(text.strip())
                .replaceAll(match -> Matcher.quoteReplacement(
                        match.group(1) != null ? match.group(1) : String.valueOf(expected.charAt(done[0]++))));
        if (!LITERALS.splitAsStream(pattern).allMatch(run -> run.matches("(yyyy)?(MM)?(dd)?(HH)?(mm)?(ss)?(SSS)?"))) {
            throw notSorted(text);
        }
        return new TimeFormat(pattern);
    }

    private static BadInputException notSorted(String text) {
        return new BadInputException(
                ("'%s' is not a time format that sorts by time. Use yyyy, MM, dd, HH, mm, ss and SSS in that order with none skipped, "
                                + "separated by - / : . _ a space or 'quoted text'; or epoch_seconds or epoch_millis")
                        .formatted(text));
    }

    /** Returns the common formats that read the most of the sample values as a time, if any reads one. */
    public static List<TimeFormat> detect(Collection<String> samples) {
        Map<TimeFormat, Long> counts = Maps.toMap(
                Stream.concat(COMMON.stream().map(TimeFormat::new), Stream.of(EPOCH_SECONDS, EPOCH_MILLIS))
                        .iterator(),
                format -> format.countTimes(samples));
        long most = Collections.max(counts.values());
        return List.copyOf(
                Maps.filterValues(counts, count -> count > 0 && count == most).keySet());
    }

    /** Returns how many of the sample values are times in this format. */
    public long countTimes(Collection<String> samples) {
        return samples.stream()
                .filter(value -> read(value).isPresent()
                        && (!epoch() || value.matches(equals(EPOCH_SECONDS) ? "1\\d{9}" : "1\\d{12}")))
                .count();
    }

    /**
     * Returns the time that a value spells exactly. An epoch of eight digits or fewer is more likely a date, so it is
     * none.
     */
    public Optional<LocalDateTime> read(String value) {
        if (epoch()) {
            return value.matches("\\d{9,13}")
                    ? Optional.of(grain().add(TimeRange.fromMillis(0), Long.parseLong(value)))
                    : Optional.empty();
        }
        return floor(value::compareTo).filter(time -> format(time).equals(value));
    }

    private static String fields(String pattern) {
        return LITERALS.matcher(pattern).replaceAll("");
    }

    public boolean epoch() {
        return equals(EPOCH_SECONDS) || equals(EPOCH_MILLIS);
    }

    /** Returns whether an integer or a text column of the given type can be in this format. */
    public boolean fits(String type) {
        return type.matches("smallint|integer|bigint") ? numeric() : !epoch();
    }

    public boolean numeric() {
        return epoch() || fields(pattern).equals(pattern);
    }

    /** Returns the smallest step of time that the format can spell. */
    public Unit grain() {
        if (epoch()) {
            return equals(EPOCH_SECONDS) ? Unit.SECOND : Unit.MILLISECOND;
        }
        return GRAINS.get(
                (int) FIELDS.stream().filter(fields(pattern)::contains).count() - 1);
    }

    public String format(LocalDateTime time) {
        return formatter().apply(time);
    }

    private Function<LocalDateTime, String> formatter() {
        if (epoch()) {
            long divisor = equals(EPOCH_SECONDS) ? 1000 : 1;
            return time -> Long.toString(Math.floorDiv(TimeRange.toMillis(time), divisor));
        }
        return DateTimeFormatter.ofPattern(pattern, ENGLISH)::format;
    }

    /**
     * Returns the latest time whose spelling is not above a value, or nothing if the value is outside all time.
     *
     * @param compareTo compares the value with a spelling
     */
    public Optional<LocalDateTime> floor(ToIntFunction<String> compareTo) {
        Function<LocalDateTime, String> formatter = formatter();
        Unit grain = grain();
        LocalDateTime origin = TimeRange.ALL.start();
        if (compareTo.applyAsInt(formatter.apply(origin)) < 0
                || compareTo.applyAsInt(formatter.apply(TimeRange.ALL.end())) >= 0) {
            return Optional.empty();
        }
        long low = 0;
        long high = grain.between(origin, TimeRange.ALL.end());
        while (high - low > 1) {
            long middle = (low + high) >>> 1;
            if (compareTo.applyAsInt(formatter.apply(grain.add(origin, middle))) >= 0) {
                low = middle;
            } else {
                high = middle;
            }
        }
        return Optional.of(grain.add(origin, low));
    }
}
