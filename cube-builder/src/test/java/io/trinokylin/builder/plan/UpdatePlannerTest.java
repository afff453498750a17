package io.trinokylin.builder.plan;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.trinokylin.builder.source.ListedFile;
import io.trinokylin.store.segment.Segment;
import io.trinokylin.store.segment.SourceFile;
import io.trinokylin.store.time.TimeRange;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.statistics.Statistics;
import org.junit.jupiter.api.Test;

class UpdatePlannerTest {
    private static final String BY_DAY = "dimensions: [dt, k]";

    /** Partitions are named for their rows' day, or have nothing to do with it, or the table has only one. */
    @Property(tries = 600, seed = "13")
    void everyClaimedFileWasAggregatedExactlyOnce(@ForAll long seed, @ForAll @IntRange(max = 2) int partitioning) {
        Random random = new Random(seed);
        String size = List.of("day", "3d", "week", "month").get(random.nextInt(4));
        String keys =
                "settings: {segment_size: %s}, auto_merge: [%s], ".formatted(size, random.nextBoolean() ? "6d" : "");
        Simulation history = new Simulation(keys + (random.nextInt(4) == 0 ? "dimensions: [k]" : BY_DAY));
        for (int step = 0; step < 30; step++) {
            int day = random.nextInt(13);
            String partition =
                    List.of("day" + day, "part" + random.nextInt(4), "all").get(partitioning);
            int[] days = IntStream.range(0, random.nextInt(4))
                    .map(_ -> partitioning == 0 || random.nextInt(3) > 0 ? day : random.nextInt(13))
                    .toArray();
            switch (random.nextInt(12)) {
                case 0, 1, 2 -> {
                    history.drop(partition);
                    history.append(partition, days);
                }
                case 3 -> history.drop(partition);
                case 4, 5 ->
                    Lists.partition(history.drop(partition), 1 + random.nextInt(5))
                            .forEach(rows -> history.write(partition, rows));
                case 6 ->
                    history.files.keySet().stream()
                            .filter(_ -> random.nextInt(4) == 0)
                            .toList()
                            .forEach(history.files::remove);
                case 7 ->
                    history.model(
                            "",
                            keys
                                    + (random.nextBoolean()
                                            ? BY_DAY
                                            : "dimensions: [dt, k, other], base_cuboid: false, cuboids: [[dt, k], [other]]"));
                case 8 -> history.unreadable.add(partition);
                default -> history.append(partition, days);
            }
            if (random.nextBoolean()) {
                history.sync();
                assertAccountedFor(history);
                history.unreadable.clear();
            }
        }
        history.unreadable.clear();
        history.sync();
        assertThat(history.segments.stream().flatMap(segment -> history.aggregated.get(segment.id()).stream()))
                .containsExactlyInAnyOrderElementsOf(
                        history.files.values().stream().flatMap(List::stream).toList());
        assertThat(history.sync()).isEmpty();
        Statistics.label("cuts")
                .collect(history.plans.stream()
                        .anyMatch(plan -> plan instanceof UpdatePlan.Patch patch
                                && patch.cut().isPresent()));
        Statistics.label("cuts").coverage(checker -> checker.check(true).percentage(share -> share > 20));
    }

    /** The files of a partition that cannot be listed may have changed, so of those only the counts are known. */
    private static void assertAccountedFor(Simulation history) {
        Map<String, ListedFile> current = Maps.uniqueIndex(history.files.keySet(), ListedFile::version);
        for (Segment segment : history.segments) {
            assertThat(segment.files()).extracting(SourceFile::version).doesNotHaveDuplicates();
            assertThat(history.aggregated.get(segment.id())).hasSize((int) segment.sourceRows());
            if (history.unreadable.isEmpty()) {
                assertThat(history.aggregated.get(segment.id()))
                        .containsExactlyInAnyOrderElementsOf(segment.files().stream()
                                .flatMap(file -> history.rows(current.get(file.version()), segment.range()))
                                .toList());
            }
        }
    }

    private static Simulation built(String summaries) {
        Simulation history = new Simulation(BY_DAY);
        history.model(summaries, BY_DAY);
        history.append("a", 1);
        history.append("b", 10);
        history.sync();
        return history;
    }

    @Test
    void anOverwrittenPartitionIsCutOutAndItsLateRowsAppended() {
        Simulation history = built("");
        history.drop("a");
        history.append("a", 5);
        history.sync();
        assertThat(history.plans).singleElement().isInstanceOfSatisfying(UpdatePlan.Patch.class, patch -> {
            assertThat(patch.cut()).contains(new TimeRange(Simulation.day(1), Simulation.day(2)));
            assertThat(patch.kept()).extracting(SourceFile::partition).containsExactly("b");
            assertThat(patch.appended()).extracting(ListedFile::partition).containsExactly("a");
        });
    }

    @Test
    void aCompactionAggregatesNothing() {
        Simulation history = built("");
        history.write("a", history.drop("a"));
        history.sync();
        assertThat(history.plans)
                .singleElement()
                .isInstanceOfSatisfying(
                        UpdatePlan.Patch.class,
                        patch -> assertThat(patch)
                                .returns(Optional.empty(), UpdatePlan.Patch::cut)
                                .returns(List.of(), UpdatePlan.Patch::appended));
    }

    @Test
    void aLookupRebuildsOnlyWhatItAffects() {
        Simulation history = built("");
        history.lookupVersion = "second";
        history.sync();
        history.lookupVersion = "third";
        history.lookupAffects = true;
        history.sync();
        assertThat(history.plans).hasExactlyElementsOfTypes(UpdatePlan.Patch.class, UpdatePlan.Rebuild.class);
    }

    @Test
    void asBuiltRowsAreReadAgainOnlyWhileTheLookupIsTheSame() {
        Simulation history = built("attributes: as_built");
        history.drop("a");
        history.sync();
        history.lookupVersion = "second";
        history.drop("b");
        history.sync();
        assertThat(history.plans).hasExactlyElementsOfTypes(UpdatePlan.Patch.class, UpdatePlan.Refuse.class);
    }
}
