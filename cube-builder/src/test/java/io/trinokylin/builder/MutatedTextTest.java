package io.trinokylin.builder;

import static org.assertj.core.api.Assertions.assertThat;

import io.trinokylin.store.BadInputException;
import io.trinokylin.store.time.Interval;
import io.trinokylin.store.time.TimeFormat;
import io.trinokylin.store.time.TimeRange;
import java.util.Random;
import java.util.function.Function;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Whatever is typed, a parser of ours gives a result or an error for the user. */
public class MutatedTextTest {
    private static final String ALPHABET = "0123456789yMdHms'\"`-/:. (),%\\\u00a0é\n";

    public static void mutate(Random random, Function<String, ?> parser, String... samples) {
        StringBuilder text = new StringBuilder(samples[random.nextInt(samples.length)]);
        for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
            int at = random.nextInt(text.length() + 1);
            text.replace(
                    at,
                    Math.min(text.length(), at + random.nextInt(2)),
                    String.valueOf(ALPHABET.charAt(random.nextInt(ALPHABET.length())))
                            .repeat(random.nextInt(10) == 0 ? 30 : random.nextInt(2)));
        }
        try {
            assertThat(parser.apply(text.toString())).isNotNull();
        } catch (RuntimeException e) {
            assertThat(e)
                    .as(text.toString())
                    .isInstanceOf(BadInputException.class)
                    .message()
                    .isNotBlank();
        }
    }

    @Property(tries = 2000, seed = "1")
    void timeAndIntervals(@ForAll Random random) {
        mutate(
                random,
                text -> TimeFormat.parse(text).format(TimeRange.ALL.start()),
                "yyyy-MM-dd'T'HH:mm:ss.SSS",
                "yyyyMMdd",
                "epoch_seconds");
        mutate(random, text -> Interval.parsePositive(text).periodOf(TimeRange.ALL.end()), "90m", "7 days", "month");
        mutate(random, TimeRange::parse, "2024-01-31T06:00:00.5", "2024-01");
    }
}
