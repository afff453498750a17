package io.trinokylin.plugin.system;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableSetMultimap;
import com.google.common.collect.Multimap;
import com.google.inject.Inject;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.security.AccessDeniedException;
import io.trino.spi.type.Type;
import io.trinokylin.plugin.catalog.CubeCatalog;
import io.trinokylin.plugin.catalog.ListedTable;
import io.trinokylin.store.db.SavedCube;
import io.trinokylin.store.db.SavedModel;
import io.trinokylin.store.job.Job;
import io.trinokylin.store.listing.Listing;
import io.trinokylin.store.listing.Listings;
import io.trinokylin.store.log.LoggedQuery;
import io.trinokylin.store.model.TableName;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Lists models, cubes, cuboids, segments, jobs and queries. A user sees those whose fact table they may read. */
public final class SystemTables {
    public static final String SCHEMA = "kylin_system";

    private static final int JOBS_PER_PROJECT = 1000;

    private final CubeCatalog catalog;

    private final QueryRecorder recorder;

    @Inject
    public SystemTables(CubeCatalog catalog, QueryRecorder recorder) {
        this.recorder = recorder;
        this.catalog = catalog;
    }

    public Set<SystemTable> all() {
        return Set.of(
                table("models", Listings.MODELS, models -> models),
                table("cubes", Listings.CUBES, this::cubes),
                table(
                        "cuboids",
                        Listings.CUBOIDS,
                        models -> cubes(models).stream()
                                .flatMap(cube -> cube.cuboidRows().stream())
                                .toList()),
                table(
                        "segments",
                        Listings.SEGMENTS,
                        models -> cubes(models).stream()
                                .flatMap(cube -> cube.segmentRows().stream())
                                .toList()),
                table("jobs", Listings.JOBS, this::jobs),
                table("queries", Listings.QUERIES, this::queries));
    }

    private List<LoggedQuery> queries(List<SavedModel> models) {
        recorder.flush();
        Set<TableName> facts =
                models.stream().map(model -> model.model().fact()).collect(toSet());
        return catalog.store().queryLog().list().stream()
                .filter(query -> facts.contains(query.fact()))
                .toList();
    }

    private <T> SystemTable table(String name, Listing<T> listing, Function<List<SavedModel>, List<T>> items) {
        List<ColumnMetadata> columns = listing.fields().stream()
                .map(field -> new ColumnMetadata(field.name(), type(field.kind())))
                .toList();
        return new ListedTable(
                new SchemaTableName(SCHEMA, name),
                columns,
                access -> catalog.withStore(store -> listing.rows(items.apply(catalog.current(true).models().stream()
                        .filter(model -> mayRead(access, model.model().fact()))
                        .toList()))));
    }

    private static Type type(Class<?> kind) {
        if (kind == Long.class) {
            return BIGINT;
        }
        return kind == Boolean.class ? BOOLEAN : VARCHAR;
    }

    @SuppressWarnings("NullAway") // The access control that Trino passes in takes null for the context.
    private static boolean mayRead(ConnectorAccessControl access, TableName table) {
        try {
            access.checkCanSelectFromColumns(
                    null, new SchemaTableName(table.schema(), table.name()), Optional.empty(), Set.of());
            return true;
        } catch (AccessDeniedException e) {
            return false;
        }
    }

    private List<Listings.CubeRow> cubes(List<SavedModel> models) {
        return models.stream()
                .flatMap(model -> model.cubes().stream())
                .map(cube ->
                        new Listings.CubeRow(cube, catalog.store().segments().list(cube.id())))
                .toList();
    }

    private List<Job> jobs(List<SavedModel> models) {
        Multimap<String, String> cubes = models.stream()
                .flatMap(model -> model.cubes().stream())
                .collect(ImmutableSetMultimap.toImmutableSetMultimap(SavedCube::project, SavedCube::name));
        return cubes.keySet().stream()
                .flatMap(project -> catalog.store().jobs().list(project, JOBS_PER_PROJECT).stream())
                .filter(job -> cubes.containsEntry(job.project(), job.cube()))
                .toList();
    }
}
