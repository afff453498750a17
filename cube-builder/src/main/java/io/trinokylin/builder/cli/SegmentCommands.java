package io.trinokylin.builder.cli;

import io.trinokylin.builder.settings.Setting;
import io.trinokylin.store.db.SavedCube;
import io.trinokylin.store.job.JobRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that act on a range of one cube. */
final class SegmentCommands {
    private SegmentCommands() {}

    /** The cube and the range. */
    abstract static class RangeCommand extends ActionCommand {
        @Parameters(paramLabel = "CUBE")
        private String cube;

        @Option(
                names = "--from",
                paramLabel = "TIME",
                description =
                        "The start, included: a date or timestamp in the partition column's own time, or a value of that column.")
        private @Nullable String from;

        @Option(names = "--to", paramLabel = "TIME", description = "The end, not included.")
        private @Nullable String to;

        final int run(JobRequest.Action action, List<String> cuboids, Map<String, String> settings) {
            SavedCube saved = workspace().cube(cube);
            return run(
                    List.of(saved),
                    new JobRequest(
                            action,
                            Optional.ofNullable(from).map(saved.model()::parseTime),
                            Optional.ofNullable(to).map(saved.model()::parseTime),
                            cuboids,
                            settings));
        }
    }

    /** Options that override the cube's settings for one job. */
    static final class Tuning {
        @Option(
                names = "--segment-size",
                paramLabel = "LENGTH",
                description =
                        "Cut new ranges into segments this long, such as day, month or 7d. They are built newest first.")
        private @Nullable String segmentSize;

        @Option(names = "--parallel", paramLabel = "N", description = "Work on this many segments at a time.")
        private @Nullable String parallel;

        Map<String, String> settings() {
            Map<String, String> settings = new TreeMap<>();
            Optional.ofNullable(segmentSize)
                    .ifPresent(text -> settings.put(Setting.SEGMENT_SIZE.name(), Setting.SEGMENT_SIZE.check(text)));
            Optional.ofNullable(parallel)
                    .ifPresent(text ->
                            settings.put(Setting.PARALLEL_SEGMENTS.name(), Setting.PARALLEL_SEGMENTS.check(text)));
            return settings;
        }
    }

    @Command(name = "build", description = "Builds a range, or all that is not yet built, and waits.")
    static final class Build extends RangeCommand {
        @Mixin
        private Tuning tuning;

        @Option(
                names = "--cuboid",
                paramLabel = "CUBOID",
                description = "Build only this cuboid: its id, or its dimensions separated by commas. Can be repeated.")
        private List<String> cuboids = new ArrayList<>();

        @Override
        public Integer call() {
            return run(JobRequest.Action.BUILD, cuboids, tuning.settings());
        }
    }

    @Command(name = "refresh", description = "Rebuilds segments from the source, changed or not.")
    static final class Refresh extends RangeCommand {
        @Mixin
        private Tuning tuning;

        @Override
        public Integer call() {
            return run(JobRequest.Action.REFRESH, List.of(), tuning.settings());
        }
    }

    @Command(name = "merge", description = "Merges adjacent segments into one, without reading the source.")
    static final class Merge extends RangeCommand {
        @Override
        public Integer call() {
            return run(JobRequest.Action.MERGE, List.of(), Map.of());
        }
    }

    @Command(name = "purge", description = "Removes segments, or cuboids of them. Their files stay until gc.")
    static final class Purge extends RangeCommand {
        @Option(
                names = "--cuboid",
                paramLabel = "CUBOID",
                description =
                        "Remove only this cuboid: its id, or its dimensions separated by commas. Can be repeated.")
        private List<String> cuboids = new ArrayList<>();

        @Override
        public Integer call() {
            return run(JobRequest.Action.PURGE, cuboids, Map.of());
        }
    }

    @Command(name = "reserve", description = "Adds an empty segment, which sync leaves alone and build fills.")
    static final class Reserve extends RangeCommand {
        @Override
        public Integer call() {
            return run(JobRequest.Action.RESERVE, List.of(), Map.of());
        }
    }
}
