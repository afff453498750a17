package io.trinokylin.builder.plan;

import static java.util.Comparator.comparing;
import static java.util.Locale.ENGLISH;

import com.google.common.base.Splitter;
import io.trinokylin.builder.settings.Setting;
import io.trinokylin.builder.settings.Settings;
import io.trinokylin.builder.source.SourceState;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.db.SavedCube;
import io.trinokylin.store.job.JobRequest;
import io.trinokylin.store.measure.StateKind;
import io.trinokylin.store.model.Cuboid;
import io.trinokylin.store.model.RefreshPolicy;
import io.trinokylin.store.model.TimeAxis;
import io.trinokylin.store.segment.Segment;
import io.trinokylin.store.segment.TimeSpan;
import io.trinokylin.store.time.TimeRange;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Turns a request into actions. A request that has been carried out gives none. */
public final class JobPlanner {
    private final SavedCube cube;
    private final List<Segment> segments;
    private final Map<String, String> damaged;
    private final JobRequest request;
    private final Settings settings;
    private final Optional<TimeRange> range;
    private final List<Cuboid> chosen;

    /**
     * Checks the request against the cube.
     *
     * @param damaged why segments must be rebuilt, by their ids
     */
    public JobPlanner(
            SavedCube cube,
            List<Segment> segments,
            Map<String, String> damaged,
            JobRequest request,
            Settings settings) {
        this.damaged = damaged;
        this.cube = cube;
        this.segments = segments;
        this.request = request;
        this.settings = settings;
        this.range = request.range(cube.model());
        this.chosen = request.cuboids().isEmpty()
                ? cube.cube().cuboids()
                : request.cuboids().stream().map(this::cuboid).distinct().toList();
    }

    /** Finds a cuboid by its id or by its dimensions' names. */
    private Cuboid cuboid(String text) {
        Set<String> names = Set.copyOf(Splitter.on(',').trimResults().splitToList(text.toLowerCase(ENGLISH)));
        return cube.cube().cuboids().stream()
                .filter(cuboid -> names.equals(Set.of(cuboid.id()))
                        || names.equals(Set.copyOf(cube.cube().dimensionNames(cuboid.dimensions()))))
                .min(comparing(Cuboid::index))
                .orElseThrow(() -> new BadInputException(
                        "Cube %s has no cuboid '%s'. The cuboids command lists their ids and dimensions"
                                .formatted(cube.name(), text)));
    }

    /** Returns the actions. The source is asked for only if the request depends on it. */
    public List<Action> plan(Supplier<SourceState> source) {
        return switch (request.action()) {
            case BUILD, SYNC -> build(source.get());
            case REFRESH -> refresh();
            case RESERVE -> reserve();
            case MERGE -> merge();
            case PURGE -> purge();
        };
    }

    /** Returns whether the request is about rows that lie in a span. */
    public boolean concerns(TimeSpan span) {
        if (selected().stream().anyMatch(segment -> span.touches(segment.range()))) {
            return true;
        }
        if (range.isPresent()) {
            return span.touches(range);
        }
        LocalDateTime start = Stream.concat(
                        cube.model().time().flatMap(TimeAxis::start).stream(),
                        Housekeeping.horizon(
                                cube.cube().refresh(),
                                segments.stream()
                                        .flatMap(segment -> segment.range().stream())
                                        .toList())
                                .stream())
                .max(Comparator.naturalOrder())
                .orElse(TimeRange.ALL.start());
        return span.undated()
                || span.dated().filter(dated -> dated.end().isAfter(start)).isPresent();
    }

    private List<Action> build(SourceState source) {
        List<Action> actions = new ArrayList<>();
        cube.model().time().ifPresent(axis -> {
            List<TimeRange> gaps = gaps(axis, source);
            if (!gaps.isEmpty()) {
                checkCutsNone("Choose a range that does not overlap it, or use refresh");
            }
            gaps.forEach(gap -> actions.add(new Action.Build(Optional.of(gap), Optional.empty(), chosen, "not built")));
        });
        boolean undatedWanted =
                cube.model().time().isEmpty() || !source.files(Optional.empty()).isEmpty();
        if (range.isEmpty()
                && undatedWanted
                && segments.stream().allMatch(segment -> segment.range().isPresent())) {
            actions.add(new Action.Build(Optional.empty(), Optional.empty(), chosen, "not built"));
        }
        selected().reversed().forEach(segment -> update(segment, source).ifPresent(actions::add));
        // Where the time is not a partition key, nothing says that such a partition has rows in the range that was
        // asked for.
        boolean asked = range.isPresent()
                && source.fact().info().isPartitionedBy(cube.model().time().orElseThrow());
        source.errors()
                .forEach((partition, error) -> actions.add(new Action.Skip(
                        range,
                        "Partition %s cannot be read, so it is left out: %s. Mend or drop it"
                                .formatted(partition, error),
                        asked)));
        return actions;
    }

    private List<TimeRange> gaps(TimeAxis axis, SourceState source) {
        List<TimeRange> taken =
                segments.stream().flatMap(segment -> segment.range().stream()).toList();
        Gaps gaps = new Gaps(axis, source, taken, settings.get(Setting.SEGMENT_SIZE));
        Function<LocalDateTime, List<TimeRange>> from = start -> {
            LocalDateTime end = request.to().orElse(TimeRange.ALL.end());
            return start.isBefore(end)
                    ? gaps.within(
                            new TimeRange(start, end),
                            request.from().isPresent(),
                            request.to().isPresent())
                    : List.of();
        };
        LocalDateTime start = request.from().or(axis::start).orElse(TimeRange.ALL.start());
        List<TimeRange> all = from.apply(start);
        // History that would expire at once is built only when it is asked for by its range.
        return Housekeeping.horizon(
                        cube.cube().refresh(),
                        Stream.concat(taken.stream(), all.stream()).toList())
                .filter(horizon -> range.isEmpty() && horizon.isAfter(start))
                .map(horizon -> settings.get(Setting.SEGMENT_SIZE).isPresent()
                        ? all.stream().filter(gap -> gap.end().isAfter(horizon)).toList()
                        : all.stream()
                                .flatMap(gap -> gap
                                        .intersect(new TimeRange(axis.grain().truncate(horizon), TimeRange.ALL.end()))
                                        .filter(rest -> rest.end().isAfter(horizon))
                                        .stream())
                                .toList())
                .orElse(all);
    }

    private Optional<Action> update(Segment segment, SourceState source) {
        boolean automatic = request.action() == JobRequest.Action.SYNC;
        if (segment.reserved()) {
            return automatic
                    ? Optional.empty()
                    : Optional.of(new Action.Build(segment.range(), Optional.of(segment), chosen, "reserved"));
        }
        List<Cuboid> wanted = cube.cube().cuboids().stream()
                .filter(cuboid -> !segment.excluded().contains(cuboid.id()) || (!automatic && chosen.contains(cuboid)))
                .toList();
        String damage = damaged.get(segment.id());
        if (damage != null) {
            return Optional.of(
                    AsBuilt.applies(cube)
                            ? new Action.Skip(segment.range(), AsBuilt.refusal(cube, segment, damage), true)
                            : new Action.Build(segment.range(), Optional.of(segment), wanted, damage));
        }
        String drift = Drift.of(cube, segment, source, wanted).describe();
        if (drift.isEmpty() && segment.cuboids().size() == wanted.size()) {
            return Optional.empty();
        }
        return Optional.of(new Action.Update(
                segment, wanted, drift.isEmpty() ? "it has cuboids that the cube no longer defines" : drift));
    }

    /** Returns the next round of a sync's merging and expiring, which do not depend on the source. */
    public List<Action> housekeeping() {
        return Optional.of(expire()).filter(actions -> !actions.isEmpty()).orElseGet(this::autoMerge);
    }

    /** Returns the removal of the segments that are past the cube's retention. */
    public List<Action> expire() {
        Optional<LocalDateTime> horizon = Housekeeping.horizon(
                cube.cube().refresh(),
                segments.stream()
                        .filter(segment -> !segment.reserved())
                        .flatMap(segment -> segment.range().stream())
                        .toList());
        return segments.stream()
                .filter(segment -> segment.range()
                        .flatMap(bounds -> horizon.filter(time -> !bounds.end().isAfter(time)))
                        .isPresent())
                .<Action>map(segment -> new Action.Replace(
                        "expire", segment.range(), List.of(segment), List.of(), "older than the retention"))
                .toList();
    }

    /** Returns whether the ranges that this request builds are left to sync to merge. */
    public boolean buildsTiers() {
        RefreshPolicy policy = cube.cube().refresh();
        // A merge would make top-N lists inexact, and keep rows beyond their retention.
        return request.action() == JobRequest.Action.SYNC
                && settings.get(Setting.SEGMENT_SIZE).isEmpty()
                && policy.autoMerge().isEmpty()
                && policy.retention().isEmpty()
                && cube.cube().states().stream().noneMatch(state -> state.kind() == StateKind.TOP);
    }

    private List<Action> autoMerge() {
        List<Segment> tier = buildsTiers()
                ? Tiers.segments(segments, (left, right) -> Merges.compatible(cube, left, right))
                : List.of();
        if (!tier.isEmpty() && mergeObstacle(tier).isEmpty()) {
            return List.of(new Action.Merge(tier, tier.size() + " small segments fill a tier"));
        }
        return Housekeeping.nextMerge(
                        cube.cube().refresh(), segments, (left, right) -> Merges.compatible(cube, left, right))
                .filter(run -> mergeObstacle(run).isEmpty())
                .<Action>map(run -> new Action.Merge(run, run.size() + " segments fill an auto_merge threshold"))
                .stream()
                .toList();
    }

    private List<Action> refresh() {
        List<Action> actions = selected().reversed().stream()
                .filter(segment -> !segment.reserved())
                .<Action>map(segment -> new Action.Build(
                        segment.range(),
                        Optional.of(segment),
                        cube.cube().cuboids().stream()
                                .filter(cuboid -> !segment.excluded().contains(cuboid.id()))
                                .toList(),
                        "asked for"))
                .toList();
        if (actions.isEmpty()) {
            throw new BadInputException("Cube %s has no built segment%s. Use build"
                    .formatted(cube.name(), range.map(bounds -> " in " + bounds).orElse("")));
        }
        return actions;
    }

    private List<Action> reserve() {
        if (request.from().isEmpty() || request.to().isEmpty()) {
            throw new BadInputException("A reserved segment needs both --from and --to");
        }
        Optional<Segment> other = selected().stream()
                .filter(segment -> !segment.reserved() || !segment.range().equals(range))
                .findFirst();
        if (other.isPresent()) {
            throw new BadInputException("The range %s overlaps segment %s"
                    .formatted(range.orElseThrow(), other.get().name()));
        }
        return selected().isEmpty()
                ? List.of(new Action.Replace("reserve", range, List.of(), List.of(Segment.reserve(range)), "asked for"))
                : List.of();
    }

    private List<Action> merge() {
        List<Segment> dated = selected().stream()
                .filter(segment -> segment.range().isPresent())
                .toList();
        if (dated.size() < 2) {
            return List.of();
        }
        checkCutsNone("Choose a range of whole segments");
        mergeObstacle(dated).ifPresent(obstacle -> {
            throw new BadInputException("The segments cannot be merged: " + obstacle);
        });
        return List.of(new Action.Merge(dated, dated.size() + " segments"));
    }

    private Optional<String> mergeObstacle(List<Segment> run) {
        return run.stream()
                .filter(segment -> damaged.containsKey(segment.id()))
                .findFirst()
                .map(segment -> "segment %s is damaged. Run sync first".formatted(segment.name()))
                .or(() -> Merges.obstacle(cube, run));
    }

    private List<Action> purge() {
        checkCutsNone("Choose a range of whole segments");
        if (request.cuboids().isEmpty()) {
            return selected().stream()
                    .<Action>map(segment ->
                            new Action.Replace("purge", segment.range(), List.of(segment), List.of(), "asked for"))
                    .toList();
        }
        // What is left of a segment gets a new id, and so would lose the record of its fault.
        selected().stream()
                .filter(segment -> damaged.containsKey(segment.id()))
                .findFirst()
                .ifPresent(segment -> {
                    throw new BadInputException(
                            "Segment %s is damaged. Run sync first, or purge all of it".formatted(segment.name()));
                });
        List<String> ids = chosen.stream().map(Cuboid::id).toList();
        return selected().stream()
                .filter(segment -> !segment.reserved() && !segment.excluded().containsAll(ids))
                .<Action>map(segment -> new Action.Replace(
                        "purge",
                        segment.range(),
                        List.of(segment),
                        List.of(segment.withCuboids(
                                segment.cuboids().stream()
                                        .filter(table -> !ids.contains(
                                                cube.cuboidOf(table).id()))
                                        .toList(),
                                Stream.concat(segment.excluded().stream(), ids.stream())
                                        .distinct()
                                        .toList())),
                        "cuboids " + String.join(", ", ids)))
                .toList();
    }

    private List<Segment> selected() {
        return segments.stream()
                .filter(segment -> range.isEmpty()
                        || segment.range().filter(range.get()::overlaps).isPresent())
                .toList();
    }

    private void checkCutsNone(String advice) {
        range.ifPresent(limits -> selected().stream()
                .filter(segment -> !limits.encloses(segment.range().orElseThrow()))
                .findFirst()
                .ifPresent(segment -> {
                    throw new BadInputException("The range overlaps a part of segment %s of cube %s. %s"
                            .formatted(segment.name(), cube.name(), advice));
                }));
    }
}
