package io.trinokylin.builder.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClockResolutionTest {
    private static final Instant NOW = Instant.ofEpochSecond(1_700_000_000);

    @ParameterizedTest
    @CsvSource({"0, 2000", "-1000, 2000", "-60000, 2000", "3600000, 2000", "-1, 20", "-299999, 20", "-301000, 0"})
    void aRecentFileWaitsForOneTickOfItsStorage(long age, long millis) {
        List<ListedFile> files =
                List.of(new ListedFile("old", "", "", 0), new ListedFile("new", "", "", NOW.toEpochMilli() + age));
        assertThat(ClockResolution.waitBeforeReading(files, NOW)).isEqualTo(Duration.ofMillis(millis));
    }
}
