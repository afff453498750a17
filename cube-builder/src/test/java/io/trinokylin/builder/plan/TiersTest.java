package io.trinokylin.builder.plan;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.math.LongMath;
import io.trinokylin.store.segment.DataFile;
import io.trinokylin.store.segment.Segment;
import io.trinokylin.store.time.TimeRange;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TiersTest {
    private static final int ADDITIONS = 10_000;

    @ParameterizedTest
    @ValueSource(longs = {1, 10, 1000})
    void filesStayFewAndARowIsRewrittenALogarithmicNumberOfTimes(long spread) {
        Random random = new Random(spread);
        Map<DataFile, Integer> rewrites = new HashMap<>();
        for (int addition = 0; addition < ADDITIONS; addition++) {
            rewrites.put(file("added " + addition, Tiers.LEAST_BYTES * (1 + random.nextLong(spread))), 0);
            List<DataFile> merged = Tiers.files(List.copyOf(rewrites.keySet()));
            if (!merged.isEmpty()) {
                rewrites.put(
                        file(
                                "merged " + addition,
                                merged.stream().mapToLong(DataFile::bytes).sum()),
                        1 + merged.stream().mapToInt(rewrites::remove).max().orElseThrow());
            }
            assertThat(rewrites).hasSizeLessThan(20);
        }
        assertThat(Collections.max(rewrites.values()))
                .isBetween(1, LongMath.log2(ADDITIONS * spread, RoundingMode.CEILING));
    }

    private static DataFile file(String name, long bytes) {
        return new DataFile("d", name, 1, bytes, OptionalLong.empty());
    }

    private static Segment day(int number) {
        LocalDateTime start = LocalDateTime.of(2024, 1, number, 0, 0);
        return Segment.reserve(Optional.of(new TimeRange(start, start.plusDays(1))));
    }

    @Test
    void onlyAdjacentSegmentsThatSyncChoseAreMergedAndNeverTheNewest() {
        List<Segment> days = new ArrayList<>(IntStream.rangeClosed(1, 10)
                .mapToObj(number -> day(number).asTiered())
                .toList());
        assertThat(Tiers.segments(days, (_, _) -> true)).isEqualTo(days.subList(0, 9));
        assertThat(Tiers.segments(days, (_, _) -> false)).isEmpty();
        days.set(0, day(1));
        assertThat(Tiers.segments(days, (_, _) -> true)).isEqualTo(days.subList(1, 9));
        days.remove(1);
        assertThat(Tiers.segments(days, (_, _) -> true)).isEmpty();
    }
}
