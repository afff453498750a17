package io.trinokylin.builder.console;

import io.trinokylin.builder.job.JobService;
import io.trinokylin.store.db.Store;
import io.trinokylin.store.report.Reports;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Jobs and their steps. */
@Path("/api/v1/projects/{project}/jobs")
@Produces(MediaType.APPLICATION_JSON)
public record JobsApi(Store store, JobService jobs) {
    private static final int LISTED = 100;

    @GET
    @RequiresRole(Role.QUERY)
    public List<Map<String, @Nullable Object>> list(@PathParam("project") String project) {
        return Reports.JOBS.fieldsOfAll(store.jobs().list(project, LISTED).reversed());
    }

    @GET
    @Path("{job}/steps")
    @RequiresRole(Role.QUERY)
    public List<Map<String, @Nullable Object>> steps(@PathParam("project") String project, @PathParam("job") long id) {
        return Reports.STEPS.fieldsOfAll(store.steps().list(own(project, id)));
    }

    @POST
    @Path("{job}/resume")
    @RequiresRole(Role.OPERATION)
    public Map<String, @Nullable Object> resume(@PathParam("project") String project, @PathParam("job") long id) {
        return Reports.JOBS.fieldsOf(store.jobs().resume(own(project, id)));
    }

    @POST
    @Path("{job}/discard")
    @RequiresRole(Role.OPERATION)
    public Map<String, @Nullable Object> discard(@PathParam("project") String project, @PathParam("job") long id) {
        return Reports.JOBS.fieldsOf(jobs.discard(own(project, id)));
    }

    /** Ids run across all projects, and a role holds in one. */
    private long own(String project, long id) {
        if (!store.jobs().get(id).project().equals(project)) {
            throw new NotFoundException("Project %s has no job %d".formatted(project, id));
        }
        return id;
    }
}
