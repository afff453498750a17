package io.trinokylin.builder.console;

import io.trinokylin.builder.design.Profiler;
import io.trinokylin.builder.model.Names;
import io.trinokylin.store.model.TableName;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The source tables. */
@Path("/api/v1/projects/{project}/tables")
@Produces(MediaType.APPLICATION_JSON)
public record TablesApi(Profiler profiler) {
    @GET
    @RequiresRole(Role.MANAGEMENT)
    public List<Map<String, @Nullable Object>> list(@QueryParam("schema") @Nullable String schema) {
        return Profiler.TABLES.fieldsOfAll(profiler.tables(Optional.ofNullable(schema)));
    }

    @GET
    @Path("columns")
    @RequiresRole(Role.MANAGEMENT)
    public List<Map<String, String>> columns(@QueryParam("table") @Nullable String table) {
        return profiler.types(name(table)).entrySet().stream()
                .map(column -> Map.of("name", column.getKey(), "type", column.getValue()))
                .toList();
    }

    @GET
    @Path("profile")
    @RequiresRole(Role.MANAGEMENT)
    public List<Map<String, @Nullable Object>> profile(@QueryParam("table") @Nullable String table) {
        return Profiler.COLUMNS.fieldsOfAll(profiler.describe(name(table)));
    }

    private static TableName name(@Nullable String table) {
        return Names.table(Failures.required(table, "the parameter table"));
    }
}
