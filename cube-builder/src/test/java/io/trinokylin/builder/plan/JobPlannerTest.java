package io.trinokylin.builder.plan;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static java.util.Locale.ENGLISH;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.trinokylin.builder.FakeCatalog;
import io.trinokylin.builder.settings.Settings;
import io.trinokylin.builder.source.ListedFile;
import io.trinokylin.builder.source.SourceState;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.db.SavedCube;
import io.trinokylin.store.job.JobRequest;
import io.trinokylin.store.segment.Content;
import io.trinokylin.store.segment.Segment;
import io.trinokylin.store.segment.SourceFile;
import io.trinokylin.store.segment.StoredTable;
import io.trinokylin.store.segment.TimeSpan;
import io.trinokylin.store.time.TimeRange;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

/** The actions that a request needs, given segments and the source's files. Days are those of January 2024. */
class JobPlannerTest {
    private final FakeCatalog catalog = new FakeCatalog().table("sales", "k bigint", "*dt date");
    private final List<Segment> segments = new ArrayList<>();
    private final Map<String, String> damaged = new HashMap<>();
    private final Map<String, String> unreadable = new HashMap<>();
    private SavedCube cube = cube("", "");

    private SavedCube cube(String partition, String keys) {
        return catalog.cube(
                "{model: m, fact: s.sales, partition: {column: dt%s}, cubes: [{name: c, dimensions: [dt, k]%s}]}"
                        .formatted(partition, keys));
    }

    private static LocalDateTime day(int day) {
        return LocalDateTime.of(2024, 1, day, 0, 0);
    }

    private static TimeSpan span(int day) {
        return day == 0 ? TimeSpan.UNDATED : new TimeSpan(Optional.of(new TimeRange(day(day), day(day + 1))), false);
    }

    private void built(int from, int to) {
        segments.add(Segment.of(
                Optional.of(new TimeRange(day(from), day(to))),
                catalog.describe(cube.model().fact()).fingerprint(),
                List.of(new SourceFile("f" + from, "", span(from), Content.EMPTY)),
                Map.of(),
                Map.of(),
                Map.of(),
                cube.cube().cuboids().stream()
                        .map(cube::target)
                        .map(target -> new StoredTable(target.dimensionIds(), target.stateIds(), List.of()))
                        .toList(),
                List.of()));
    }

    /** Plans a request like "merge 1 5 k", on a source with one file for each of some days. Day 0 is undated. */
    private JobPlanner planner(String request) {
        List<String> words = List.of(request.split(" "));
        IntFunction<Optional<LocalDateTime>> bound = index -> words.stream()
                .skip(index)
                .findFirst()
                .filter(word -> !word.equals("-"))
                .map(word -> day(Integer.parseInt(word)));
        return new JobPlanner(
                cube,
                segments,
                damaged,
                new JobRequest(
                        JobRequest.Action.valueOf(words.getFirst().toUpperCase(ENGLISH)),
                        bound.apply(1),
                        bound.apply(2),
                        words.stream().skip(3).toList(),
                        Map.of()),
                new Settings(cube.cube().settings()));
    }

    private String plan(String request, Integer... days) {
        SourceState source = new SourceState(
                new SourceState.Table(
                        catalog.describe(cube.model().fact()),
                        Arrays.stream(days)
                                .map(day -> new ListedFile("", "f" + day, "", 0))
                                .toList()),
                Arrays.stream(days).collect(toImmutableMap(day -> "f" + day, JobPlannerTest::span)),
                Map.of(),
                unreadable.keySet(),
                unreadable);
        try {
            return describe(planner(request).plan(() -> source));
        } catch (BadInputException e) {
            return e.getMessage();
        }
    }

    private static String describe(List<Action> actions) {
        return actions.stream()
                .map(action -> action.verb() + " "
                        + action.range()
                                .map(range -> range.start().getDayOfMonth() + "-"
                                        + range.end().getDayOfMonth())
                                .orElse("undated"))
                .collect(joining(", "));
    }

    @Test
    void buildsFillGapsAndMendWhatIsStale() {
        assertThat(plan("build", 3, 5, 0)).isEqualTo("build 3-6, build undated");
        assertThat(plan("build 1 10")).isEqualTo("build 1-10");
        built(3, 6);
        assertThat(plan("sync", 3)).isEmpty();
        assertThat(plan("sync", 1, 3, 4, 9)).isEqualTo("build 6-10, build 1-3, update 3-6");
        assertThat(plan("build 4 10", 3, 9)).contains("overlaps a part of segment");
        damaged.put(segments.getFirst().id(), "damage");
        unreadable.put("dt=2024-01-20", "gone");
        assertThat(plan("build 3 6", 3)).isEqualTo("refresh 3-6, skip 3-6");
    }

    @Test
    void startSizeAndRetentionLimitABuild() {
        cube = cube(", start: 2024-01-04", ", settings: {segment_size: day}");
        assertThat(plan("build", 3, 4, 7)).isEqualTo("build 7-8, build 5-7, build 4-5");
        assertThat(List.of(span(3), span(4), span(0)))
                .map(planner("sync")::concerns)
                .containsExactly(false, true, true);
        assertThat(List.of(span(4), span(9)))
                .map(planner("build 8 10")::concerns)
                .containsExactly(false, true);
        cube = cube("", ", retention: 2d");
        assertThat(plan("build", 1, 9)).isEqualTo("build 8-10");
        cube = cube("", ", retention: 1d, settings: {segment_size: day}");
        assertThat(plan("build", 8, 9)).isEqualTo("build 9-10");
        built(1, 2);
        built(8, 9);
        assertThat(describe(planner("sync").housekeeping())).isEqualTo("expire 1-2");
    }

    @Test
    void onlyWholeSoundAdjacentSegmentsMerge() {
        cube = cube("", ", auto_merge: [4d]");
        built(1, 3);
        assertThat(plan("merge")).isEmpty();
        built(3, 5);
        built(6, 7);
        assertThat(plan("merge 1 5"))
                .isEqualTo("merge 1-5")
                .isEqualTo(describe(planner("sync").housekeeping()));
        assertThat(plan("merge 2 5")).contains("whole segments");
        assertThat(plan("merge")).contains("there is a gap");
        segments.add(Segment.reserve(Optional.of(new TimeRange(day(7), day(9)))));
        assertThat(plan("merge 6 9")).contains("only reserved");
        segments.set(
                1,
                segments.get(1)
                        .withCuboids(
                                segments.get(1).cuboids(),
                                List.of(cube.cube().cuboids().getLast().id())));
        assertThat(plan("merge 1 5")).contains("differ in their cuboids");
        damaged.put(segments.getFirst().id(), "damage");
        assertThat(plan("merge 1 5")).contains("is damaged");
        assertThat(planner("sync").housekeeping()).isEmpty();
    }

    @Test
    void reservingRefreshingAndPurging() {
        assertThat(plan("refresh")).contains("has no built segment");
        assertThat(plan("reserve 1")).contains("needs both");
        assertThat(plan("reserve 1 3")).isEqualTo("reserve 1-3");
        segments.add(Segment.reserve(Optional.of(new TimeRange(day(1), day(3)))));
        assertThat(plan("reserve 1 3") + plan("sync", 1)).isEmpty();
        assertThat(plan("build", 1)).isEqualTo("build 1-3");
        built(3, 5);
        assertThat(plan("reserve 2 4")).contains("overlaps segment");
        assertThat(plan("refresh")).isEqualTo("refresh 3-5");
        assertThat(plan("purge")).isEqualTo("purge 1-3, purge 3-5");
        assertThat(plan("purge - - K")).isEqualTo("purge 3-5");
        assertThat(plan("purge - - other")).contains("has no cuboid 'other'");
        damaged.put(segments.getLast().id(), "damage");
        assertThat(plan("purge - - k")).contains("is damaged");
    }
}
