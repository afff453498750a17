package io.trinokylin.builder.console;

import static com.google.common.collect.ImmutableMap.toImmutableMap;

import io.trinokylin.builder.design.Finding;
import io.trinokylin.builder.design.ModelCheck;
import io.trinokylin.builder.model.ModelService;
import io.trinokylin.builder.settings.Settings;
import io.trinokylin.builder.workspace.Workspace;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.db.SavedModel;
import io.trinokylin.store.model.Cube;
import io.trinokylin.store.report.Reports;
import jakarta.ws.rs.ClientErrorException;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Models, as the text of their files. */
@Path("/api/v1/projects/{project}/models")
@Produces(MediaType.APPLICATION_JSON)
public record ModelsApi(Workspace workspace) {
    private static final Pattern PROBLEM = Pattern.compile("^:(\\d+): (.*)", Pattern.MULTILINE);

    /**
     * A model file.
     *
     * @param version that of the saved model which it is, or is an edit of; 0 or absent for a new one
     * @param retire whether it may be saved even though that retires built data
     */
    public record Text(@Nullable String source, Optional<Long> version, Optional<Boolean> retire) {}

    public record Problem(int line, String message) {}

    /**
     * What checking a file found.
     *
     * @param cuboids how many each cube has
     */
    public record Checked(List<Problem> problems, Map<String, Integer> cuboids, List<String> retired) {}

    @GET
    @RequiresRole(Role.QUERY)
    public List<Map<String, @Nullable Object>> list(@PathParam("project") String project) {
        return Reports.MODELS.fieldsOfAll(workspace.store().models().list(project));
    }

    @GET
    @Path("{model}")
    @RequiresRole(Role.QUERY)
    public Text get(@PathParam("project") String project, @PathParam("model") String name) {
        SavedModel saved = workspace.store().models().get(project, name);
        return new Text(saved.source(), Optional.of(saved.version()), Optional.empty());
    }

    @PUT
    @Path("{model}")
    @RequiresRole(Role.MANAGEMENT)
    public Text save(@PathParam("project") String project, @PathParam("model") String name, @Nullable Text body) {
        Text text = Failures.required(body, "a body");
        ModelService.Change change = read(project, name, text);
        if (!change.model().name().equalsIgnoreCase(name)) {
            throw new BadInputException(
                    "The file is of model %s, not %s".formatted(change.model().name(), name));
        }
        if (change.old().map(SavedModel::version).orElse(0L).longValue()
                != text.version().orElse(0L)) {
            throw new ClientErrorException(
                    "Someone else has saved or dropped model %s meanwhile. Look at their change and try again"
                            .formatted(name),
                    Response.Status.CONFLICT);
        }
        if (!change.retired().isEmpty() && !text.retire().orElse(false)) {
            throw new BadInputException(
                    "This change retires built data, so it needs retire: " + String.join("; ", change.retired()));
        }
        workspace.models(project).save(change);
        return get(project, name);
    }

    @DELETE
    @Path("{model}")
    @RequiresRole(Role.MANAGEMENT)
    public void drop(@PathParam("project") String project, @PathParam("model") String name) {
        workspace
                .store()
                .models()
                .drop(
                        project,
                        workspace.store().models().get(project, name).model().name());
    }

    @POST
    @Path("drafts/check")
    @RequiresRole(Role.MANAGEMENT)
    public Checked check(@PathParam("project") String project, @Nullable Text text) {
        try {
            ModelService.Change change = read(project, "", text);
            return new Checked(
                    List.of(),
                    change.model().cubes().stream()
                            .collect(toImmutableMap(
                                    Cube::name, cube -> cube.cuboids().size())),
                    change.retired());
        } catch (BadInputException e) {
            List<Problem> problems = PROBLEM.matcher(String.valueOf(e.getMessage()))
                    .results()
                    .map(match -> new Problem(Integer.parseInt(match.group(1)), match.group(2)))
                    .toList();
            if (problems.isEmpty()) {
                throw e;
            }
            return new Checked(problems, Map.of(), List.of());
        }
    }

    @POST
    @Path("drafts/estimate")
    @RequiresRole(Role.MANAGEMENT)
    public List<Map<String, @Nullable Object>> estimate(@PathParam("project") String project, @Nullable Text text) {
        return Finding.LISTING.fieldsOfAll(ModelCheck.run(
                workspace.trino(),
                workspace.profiler(),
                read(project, "model", text).model(),
                Settings.of(workspace.store(), project)));
    }

    private ModelService.Change read(String project, String fileName, @Nullable Text text) {
        return workspace
                .models(project)
                .check(
                        fileName,
                        Failures.required(Failures.required(text, "a body").source(), "a source"));
    }
}
