package io.trinokylin.plugin.system;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNullElse;

import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.classloader.ThreadContextClassLoader;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.procedure.Procedure;
import io.trinokylin.plugin.base.Procedures;
import io.trinokylin.plugin.catalog.CubeCatalog;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.db.Projects;
import io.trinokylin.store.db.SavedCube;
import io.trinokylin.store.job.JobRequest;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Queues a job for {@code cube-builder watch} to run. It takes the right to insert into the fact table. */
public record QueueJobProcedure(CubeCatalog catalog, JobRequest.Action action) {
    public static Set<Procedure> all(CubeCatalog catalog) {
        List<Procedure.Argument> arguments = List.of(
                new Procedure.Argument("CUBE_NAME", VARCHAR),
                optional("RANGE_START"),
                optional("RANGE_END"),
                optional("PROJECT"));
        return Stream.of(
                        JobRequest.Action.BUILD,
                        JobRequest.Action.REFRESH,
                        JobRequest.Action.MERGE,
                        JobRequest.Action.PURGE)
                .map(action -> Procedures.of(
                        SystemTables.SCHEMA,
                        action.name().toLowerCase(ENGLISH) + "_cube",
                        arguments,
                        new QueueJobProcedure(catalog, action),
                        "queue"))
                .collect(toImmutableSet());
    }

    private static Procedure.Argument optional(String name) {
        return new Procedure.Argument(name, VARCHAR, false, null);
    }

    @SuppressWarnings("NullAway") // The access control that Trino passes in takes null for the context.
    public void queue(
            ConnectorAccessControl access,
            @Nullable String name,
            @Nullable String start,
            @Nullable String end,
            @Nullable String project) {
        try (ThreadContextClassLoader _ =
                new ThreadContextClassLoader(getClass().getClassLoader())) {
            catalog.withStore(store -> {
                // The error names no other cube, since the caller may not be allowed to know of it.
                SavedCube cube = catalog.current(true).models().stream()
                        .flatMap(model -> model.cubes().stream())
                        .filter(candidate -> candidate.name().equalsIgnoreCase(name)
                                && candidate.project().equalsIgnoreCase(requireNonNullElse(project, Projects.DEFAULT)))
                        .findFirst()
                        .orElseThrow(() -> new BadInputException(
                                "There is no cube %s. %s.cubes lists them".formatted(name, SystemTables.SCHEMA)));
                access.checkCanInsertIntoTable(
                        null,
                        new SchemaTableName(
                                cube.model().fact().schema(),
                                cube.model().fact().name()),
                        Optional.empty());
                JobRequest request = new JobRequest(
                        action,
                        Optional.ofNullable(start).map(cube.model()::parseTime),
                        Optional.ofNullable(end).map(cube.model()::parseTime),
                        List.of(),
                        Map.of());
                request.range(cube.model());
                return store.jobs().submit(cube, request);
            });
        } catch (BadInputException e) {
            throw new TrinoException(StandardErrorCode.INVALID_PROCEDURE_ARGUMENT, e.getMessage(), e);
        }
    }
}
