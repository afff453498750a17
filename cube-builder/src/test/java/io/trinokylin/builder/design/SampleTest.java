package io.trinokylin.builder.design;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SampleTest {
    private static final int ROWS = 3_000_000;

    /** Rows take one of so many values, evenly or by Zipf's law, and one in sixty is sampled. */
    @ParameterizedTest
    @CsvSource({
        "10, 0, 1",
        "20000, 0, 5",
        "400000, 0, 10",
        "3000000, 0, 15",
        "2000000000, 0, 5",
        "400000, 0.8, 35",
        "3000000, 0.95, 35"
    })
    void estimatesTheDistinctValuesOfAllRows(int values, double skew, int percent) {
        Random random = new Random(values);
        int[] all = IntStream.range(0, ROWS)
                .map(_ ->
                        (int) Math.pow(1 + random.nextDouble() * (Math.pow(values + 1, 1 - skew) - 1), 1 / (1 - skew)))
                .toArray();
        List<List<Object>> rows = Arrays.stream(all)
                .filter(_ -> random.nextInt(60) == 0)
                .mapToObj(value -> List.<Object>of(value / 1000, value % 1000))
                .toList();
        assertThat(new Sample(1.0 / 60, List.of("high", "low"), rows::forEach).distinct(List.of("high", "low")))
                .isCloseTo(Arrays.stream(all).sorted().distinct().count(), withinPercentage(percent));
    }

    @Test
    void aSampleOfEverythingIsExact() {
        Sample sample = new Sample(
                1,
                List.of("a"),
                Stream.of(1, 2, 2, null, 3, 3, 3, 4).map(value -> Collections.<Object>singletonList(value))::forEach);
        assertThat(sample.distinct(List.of("a"))).isEqualTo(5);
        assertThat(sample.nullShare("a")).isEqualTo(0.125);
    }
}
