package io.trinokylin.store.report;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Streams;
import io.trinokylin.store.db.SavedCube;
import io.trinokylin.store.db.SavedModel;
import io.trinokylin.store.db.Store;
import io.trinokylin.store.job.Job;
import io.trinokylin.store.job.JobStep;
import io.trinokylin.store.log.LoggedQuery;
import io.trinokylin.store.model.Cube;
import io.trinokylin.store.model.Cuboid;
import io.trinokylin.store.model.Join;
import io.trinokylin.store.segment.Segment;
import io.trinokylin.store.segment.StoredTable;
import io.trinokylin.store.task.Output;
import io.trinokylin.store.time.TimeRange;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** How models, cubes, cuboids, segments, jobs and queries are listed. */
public final class Reports {
    public static final Report<LoggedQuery> QUERIES = Report.<LoggedQuery>of()
            .text("query_id", LoggedQuery::queryId)
            .text("started", query -> Instant.ofEpochMilli(query.startedAt()).toString())
            .number("millis", LoggedQuery::millis)
            .text("fact", query -> query.fact().toString())
            .text("outcome", LoggedQuery::outcome)
            .optional("shape", LoggedQuery::shape)
            .optional("answer", LoggedQuery::answer)
            .optional("reason", LoggedQuery::reason)
            .optionalFraction("source_share", LoggedQuery::sourceShare);

    /** A cube with its segments. */
    public record CubeRow(SavedCube cube, List<Segment> segments) {
        public static CubeRow of(Store store, SavedCube cube) {
            return new CubeRow(cube, store.segments().list(cube.id()));
        }

        public List<SegmentRow> segmentRows() {
            return segments.stream()
                    .map(segment -> new SegmentRow(cube, segment))
                    .toList();
        }

        public List<CuboidRow> cuboidRows() {
            ListMultimap<String, StoredTable> built = Multimaps.index(
                    segments.stream()
                            .flatMap(segment -> segment.cuboids().stream())
                            .iterator(),
                    table -> cube.cuboidOf(table).id());
            return cube.cube().cuboids().stream()
                    .map(cuboid -> {
                        Output.Target target = cube.target(cuboid);
                        return new CuboidRow(
                                cube,
                                cuboid,
                                built.get(cuboid.id()).stream()
                                        .filter(table -> table.holds(target.dimensionIds(), target.stateIds()))
                                        .toList());
                    })
                    .toList();
        }
    }

    /** A cuboid with its files in each segment that has all of its columns. */
    public record CuboidRow(SavedCube cube, Cuboid cuboid, List<StoredTable> built) {
        public long rows() {
            return built.stream().mapToLong(StoredTable::rows).sum();
        }

        public long bytes() {
            return built.stream().mapToLong(StoredTable::bytes).sum();
        }
    }

    /** A dimension or a measure. */
    public record ColumnRow(String name, String kind, String sql, Cube.Note note) {
        public static List<ColumnRow> of(Cube cube) {
            Set<String> aggregated = cube.cuboids().stream()
                    .filter(cuboid -> !cuboid.index())
                    .flatMap(cuboid -> cuboid.dimensions().stream())
                    .collect(toSet());
            Function<String, String> kind = id -> cube.extended().containsKey(id)
                    ? "extended"
                    : aggregated.contains(id) ? "dimension" : "table index";
            return Streams.concat(
                            cube.dimensions().stream()
                                    .map(dimension -> new ColumnRow(
                                            dimension.name(),
                                            kind.apply(dimension.expression().id()),
                                            dimension.expression().sql(),
                                            cube.note(dimension.name()))),
                            cube.derived().stream()
                                    .map(column ->
                                            new ColumnRow(column.name(), "derived", column.sql(), Cube.Note.NONE)),
                            cube.measures().stream()
                                    .map(measure -> new ColumnRow(
                                            measure.name(), "measure", measure.sql(), cube.note(measure.name()))))
                    .toList();
        }
    }

    public record SegmentRow(SavedCube cube, Segment segment) {
        public String shortId() {
            return segment.id().substring(0, 8);
        }
    }

    public static final Report<SavedModel> MODELS = Report.<SavedModel>of()
            .text("project", SavedModel::project)
            .text("name", saved -> saved.model().name())
            .text(
                    "state",
                    saved -> saved.cubes().stream()
                            .map(SavedCube::state)
                            .min(comparingInt(List.of("BROKEN", "ONLINE", "OFFLINE")::indexOf))
                            .orElseThrow())
            .text("fact", saved -> saved.model().fact().toString())
            .text(
                    "lookups",
                    saved -> saved.model().joins().stream().map(Join::alias).collect(joining(", ")))
            .optional(
                    "partition",
                    saved -> saved.model().time().map(axis -> axis.column().name()))
            .text("cubes", saved -> saved.cubes().stream().map(SavedCube::name).collect(joining(", ")))
            .number("version", SavedModel::version);

    public static final Report<CubeRow> CUBES = Report.<CubeRow>of()
            .text("project", row -> row.cube().project())
            .text("name", row -> row.cube().name())
            .text("model", row -> row.cube().model().name())
            .text("state", row -> row.cube().state())
            .number("dimensions", row -> row.cube().cube().dimensions().size())
            .number("measures", row -> row.cube().cube().measures().size())
            .number("cuboids", row -> row.cube().cube().cuboids().size())
            .number("segments", row -> row.segments().size())
            .number(
                    "source_rows",
                    row -> row.segments().stream()
                            .mapToLong(Segment::sourceRows)
                            .sum())
            .number(
                    "bytes",
                    row -> row.segments().stream().mapToLong(Segment::bytes).sum())
            .optional("problem", row -> row.cube().broken());

    public static final Report<CuboidRow> CUBOIDS = Report.<CuboidRow>of()
            .text("project", row -> row.cube().project())
            .text("cube", row -> row.cube().name())
            .text("id", row -> row.cuboid().id())
            .text("kind", row -> row.cuboid().index() ? "table index" : "aggregate")
            .text(
                    "dimensions",
                    row -> String.join(
                            ", ", row.cube().cube().dimensionNames(row.cuboid().dimensions())))
            .number("segments", row -> row.built().size())
            .number("rows", CuboidRow::rows)
            .number("bytes", CuboidRow::bytes);

    public static final Report<ColumnRow> COLUMNS = Report.<ColumnRow>of()
            .text("name", ColumnRow::name)
            .text("kind", ColumnRow::kind)
            .text("definition", ColumnRow::sql)
            .text("display_name", row -> row.note().displayName())
            .text("note", row -> row.note().text());

    public static final Report<SegmentRow> SEGMENTS = Report.<SegmentRow>of()
            .text("project", row -> row.cube().project())
            .text("cube", row -> row.cube().name())
            .text("id", SegmentRow::shortId)
            .optional("from", row -> row.segment().range().map(range -> TimeRange.format(range.start())))
            .optional("to", row -> row.segment().range().map(range -> TimeRange.format(range.end())))
            .text("state", row -> row.segment().reserved() ? "RESERVED" : "READY")
            .number("cuboids", row -> row.segment().cuboids().size())
            .number("source_rows", row -> row.segment().sourceRows())
            .number("bytes", row -> row.segment().bytes())
            .text(
                    "orphans_in",
                    row -> row.cube().model().joins().stream()
                            .filter(join -> join.precomputed()
                                    && row.segment().lookups().containsKey(join.id())
                                    && row.segment().hasOrphans(join))
                            .map(Join::alias)
                            .collect(joining(", ")))
            .text("built_at", row -> seconds(row.segment().builtAt()));

    public static final Report<Job> JOBS = Report.<Job>of()
            .text("project", Job::project)
            .number("id", Job::id)
            .text("cube", Job::cube)
            .text("action", job -> job.request().action().name())
            .optional("from", job -> job.request().from().map(TimeRange::format))
            .optional("to", job -> job.request().to().map(TimeRange::format))
            .text("status", job -> job.status().name())
            .number("percent", job -> (long) (job.progress() * 100))
            .text("created_at", job -> seconds(job.createdAt()))
            .number(
                    "millis",
                    job -> job.startedAt()
                            .map(start -> millis(start, job.endedAt()))
                            .orElse(0L))
            .optional("error", Job::error);

    public static final Report<JobStep> STEPS = Report.<JobStep>of()
            .text("name", JobStep::name)
            .flag("finished", step -> step.endedAt().isPresent())
            .text("started_at", step -> seconds(step.startedAt()))
            .number("millis", step -> millis(step.startedAt(), step.endedAt()))
            .number("source_rows", JobStep::sourceRows);

    private Reports() {}

    private static String seconds(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS).toString();
    }

    private static long millis(Instant start, Optional<Instant> end) {
        return Duration.between(start, end.orElseGet(Instant::now)).toMillis();
    }
}
