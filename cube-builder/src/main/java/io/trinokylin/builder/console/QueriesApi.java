package io.trinokylin.builder.console;

import io.trinokylin.builder.recommend.Recommendation;
import io.trinokylin.builder.trino.Explanation;
import io.trinokylin.builder.workspace.Workspace;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The query log, explanations and recommendations. */
@Path("/api/v1/projects/{project}/queries")
@Produces(MediaType.APPLICATION_JSON)
public record QueriesApi(Workspace workspace) {
    public record Question(@Nullable String sql, Optional<String> schema) {}

    public record Advice(List<String> summary, List<Recommendation.Proposal> models) {}

    @GET
    @RequiresRole(Role.QUERY)
    public LogSummary summary(@PathParam("project") String project) {
        return LogSummary.of(
                workspace.store().queryLog().list(workspace.store().models().list(project)));
    }

    @POST
    @Path("explain")
    @RequiresRole(Role.QUERY)
    public Explanation explain(@Nullable Question body) {
        Question question = Failures.required(body, "a body");
        return Explanation.of(
                workspace.endpoint(),
                question.schema().filter(name -> !name.isBlank()),
                Failures.required(question.sql(), "sql"));
    }

    @POST
    @Path("recommend")
    @RequiresRole(Role.MANAGEMENT)
    public Advice recommend(@PathParam("project") String project) {
        Recommendation found = workspace.recommender(project).forLog(Optional.empty());
        return new Advice(found.summary(), found.models());
    }
}
