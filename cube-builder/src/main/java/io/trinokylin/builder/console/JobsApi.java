package io.trinokylin.builder.console;

import io.trinokylin.builder.job.JobService;
import io.trinokylin.store.db.Store;
import io.trinokylin.store.listing.Listings;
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
    @Needs(Role.QUERY)
    public List<Map<String, @Nullable Object>> list(@PathParam("project") String project) {
        return Listings.JOBS.fieldsOfAll(store.jobs().list(project, LISTED).reversed());
    }

    @GET
    @Path("{job}/steps")
    @Needs(Role.QUERY)
    public List<Map<String, @Nullable Object>> steps(@PathParam("project") String project, @PathParam("job") long id) {
        return Listings.STEPS.fieldsOfAll(store.steps().list(own(project, id)));
    }

    @POST
    @Path("{job}/resume")
    @Needs(Role.OPERATION)
    public Map<String, @Nullable Object> resume(@PathParam("project") String project, @PathParam("job") long id) {
        return Listings.JOBS.fieldsOf(store.jobs().resume(own(project, id)));
    }

    @POST
    @Path("{job}/discard")
    @Needs(Role.OPERATION)
    public Map<String, @Nullable Object> discard(@PathParam("project") String project, @PathParam("job") long id) {
        return Listings.JOBS.fieldsOf(jobs.discard(own(project, id)));
    }

    /** Ids run across all projects, and a role holds in one. */
    private long own(String project, long id) {
        if (!store.jobs().get(id).project().equals(project)) {
            throw new NotFoundException("Project %s has no job %d".formatted(project, id));
        }
        return id;
    }
}
