package io.trinokylin.builder.console;

import static com.google.common.collect.ImmutableMap.toImmutableMap;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.collect.Multiset;
import io.trinokylin.builder.job.JobService;
import io.trinokylin.builder.plan.Planned;
import io.trinokylin.builder.settings.Setting;
import io.trinokylin.store.db.SavedCube;
import io.trinokylin.store.db.Store;
import io.trinokylin.store.job.JobRequest;
import io.trinokylin.store.log.LoggedQuery;
import io.trinokylin.store.model.Model;
import io.trinokylin.store.report.Reports;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Cubes, with their segments and cuboids. */
@Path("/api/v1/projects/{project}/cubes")
@Produces(MediaType.APPLICATION_JSON)
public record CubesApi(Store store, JobService jobs) {
    /**
     * A cube.
     *
     * @param built the ids of the cuboids of each segment, by its id
     */
    public record Detail(
            Map<String, @Nullable Object> cube,
            boolean online,
            List<Map<String, @Nullable Object>> segments,
            List<Map<String, @Nullable Object>> cuboids,
            Map<String, List<String>> built,
            List<Map<String, @Nullable Object>> columns) {}

    public record State(@Nullable Boolean online) {}

    /** A request for a job. Without a range or cuboids it is for all. */
    public record Order(
            JobRequest.@Nullable Action action,
            Optional<String> from,
            Optional<String> to,
            Optional<List<String>> cuboids,
            @JsonProperty("segment_size") Optional<String> segmentSize) {}

    @GET
    @RequiresRole(Role.QUERY)
    public List<Map<String, @Nullable Object>> list(@PathParam("project") String project) {
        return Reports.CUBES.fieldsOfAll(store.models().cubes(project).stream()
                .map(each -> Reports.CubeRow.of(store, each))
                .toList());
    }

    @GET
    @Path("{cube}")
    @RequiresRole(Role.QUERY)
    public Detail get(@PathParam("project") String project, @PathParam("cube") String name) {
        SavedCube cube = store.models().cube(project, name);
        Reports.CubeRow row = Reports.CubeRow.of(store, cube);
        Multiset<LoggedQuery.Read> reads = LoggedQuery.reads(store.queryLog().list());
        return new Detail(
                Reports.CUBES.fieldsOf(row),
                cube.online(),
                Reports.SEGMENTS.fieldsOfAll(row.segmentRows()),
                Reports.CUBOIDS
                        .number(
                                "queries",
                                cuboid -> reads.count(new LoggedQuery.Read(
                                        cube.id(), cuboid.cuboid().id())))
                        .fieldsOfAll(row.cuboidRows()),
                row.segmentRows().stream()
                        .collect(toImmutableMap(
                                Reports.SegmentRow::shortId,
                                segment -> segment.segment().cuboids().stream()
                                        .map(table -> cube.cuboidOf(table).id())
                                        .toList(),
                                (first, _) -> first)),
                Reports.COLUMNS.fieldsOfAll(Reports.ColumnRow.of(cube.cube())));
    }

    @GET
    @Path("{cube}/stale")
    @RequiresRole(Role.QUERY)
    public List<Map<String, @Nullable Object>> stale(
            @PathParam("project") String project, @PathParam("cube") String name) {
        return Planned.LISTING.fieldsOfAll(jobs.stale(store.models().cube(project, name)));
    }

    @PUT
    @Path("{cube}/state")
    @RequiresRole(Role.MANAGEMENT)
    public void setState(@PathParam("project") String project, @PathParam("cube") String name, @Nullable State state) {
        store.models()
                .setOnline(
                        store.models().cube(project, name),
                        Failures.required(Failures.required(state, "a body").online(), "online"));
    }

    /** Returns the job that was queued, or none if there is nothing to do. */
    @POST
    @Path("{cube}/jobs")
    @RequiresRole(Role.OPERATION)
    public List<Map<String, @Nullable Object>> submit(
            @PathParam("project") String project, @PathParam("cube") String name, @Nullable Order body) {
        Order order = Failures.required(body, "a body");
        Model model = store.models().cube(project, name).model();
        JobRequest request = new JobRequest(
                Failures.required(order.action(), "an action"),
                order.from().map(model::parseTime),
                order.to().map(model::parseTime),
                order.cuboids().orElse(List.of()),
                order.segmentSize()
                        .map(size -> Map.of(Setting.SEGMENT_SIZE.name(), Setting.SEGMENT_SIZE.check(size)))
                        .orElse(Map.of()));
        return Reports.JOBS.fieldsOfAll(jobs.submit(store.models().cube(project, name), request).stream()
                .toList());
    }
}
