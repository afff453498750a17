package io.trinokylin.store.time;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.trinokylin.store.BadInputException;
import io.trinokylin.store.model.Column;
import io.trinokylin.store.model.TimeAxis;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimeTest {
    @Property(seed = "1", tries = 300)
    void aValueFallsInTheStepThatItSpells(
            @ForAll @LongRange(max = 9_000_000_000_000L) long millis, @ForAll @IntRange(max = 4) int choice) {
        TimeFormat format = TimeFormat.parse(
                List.of("yyyy", "yyyyMM", "yyyy/MM/dd", "yyyy-MM-dd'T'HH:mm:ss.SSS'Z'", "epoch_seconds")
                        .get(choice));
        LocalDateTime time = TimeRange.ALL.start().plus(Duration.ofMillis(millis));
        TimeAxis axis = new TimeAxis(
                new Column("f", "t", format.numeric() ? "bigint" : "varchar", ""),
                format,
                Optional.empty(),
                Optional.empty(),
                Optional.empty());
        assertThat(axis.timeOf(format.format(time)).start())
                .isEqualTo(format.grain().truncate(time));
    }

    @ParameterizedTest
    @ValueSource(strings = {"dd/MM/yyyy", "yyyy-dd", "yyMMdd", "yyyy-M-d", "yy-yyMM", "", "yyyy#MM"})
    void refusesFormatsThatDoNotSortByTime(String pattern) {
        assertThatThrownBy(() -> TimeFormat.parse(pattern)).isInstanceOf(BadInputException.class);
    }

    @Test
    void detectionSaysWhenItIsAmbiguous() {
        assertThat(TimeFormat.detect(List.of("202401", "202402", "n/a")))
                .map(TimeFormat::pattern)
                .containsExactly("yyyyMM");
        assertThat(TimeFormat.detect(List.of("1995010100")))
                .map(TimeFormat::pattern)
                .containsExactly("yyyyMMddHH", "epoch_seconds");
    }

    @ParameterizedTest
    @CsvSource({
        "2024-02, 2024-02-01",
        "2024-2-3, 2024-02-03",
        "2024-02-03 06:30, 2024-02-03T06:30",
        "2024-02-03t06:30:01.5, 2024-02-03T06:30:01.500"
    })
    void readsTimesAsPeopleTypeThem(String text, String expected) {
        assertThat(TimeRange.format(TimeRange.parse(text))).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2024-03-01",
                "2024/3/1",
                "2024.03.01",
                "20240301",
                "2024-03",
                "2024/03",
                " 2024-03-01t00:00 ",
                "2024/03/01 0",
                "1 Mar 2024",
                "01-MAR-2024",
                "March 1, 2024"
            })
    void spellingsThatCannotBeMisreadAreTheSameDay(String text) {
        assertThat(TimeRange.parse(text)).isEqualTo(LocalDateTime.of(2024, 3, 1, 0, 0));
    }

    @ParameterizedTest
    @ValueSource(strings = {"01/03/2024", "1.3.24", "24-03-01", "2024-02-30", "240301", "2024-02-03T06:30Z"})
    void otherSpellingsAreRefused(String text) {
        assertThatThrownBy(() -> TimeRange.parse(text))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("is not a date");
    }
}
