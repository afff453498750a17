package io.trinokylin.plugin.system;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.stream.Collectors.toMap;

import com.google.common.collect.ImmutableSetMultimap;
import com.google.common.collect.Multimap;
import com.google.inject.Inject;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeManager;
import io.trinokylin.plugin.base.ListedTable;
import io.trinokylin.plugin.catalog.CubeCatalog;
import io.trinokylin.plugin.explain.QueryRecorder;
import io.trinokylin.store.db.SavedCube;
import io.trinokylin.store.db.SavedModel;
import io.trinokylin.store.job.Job;
import io.trinokylin.store.log.LoggedQuery;
import io.trinokylin.store.model.TableName;
import io.trinokylin.store.report.Report;
import io.trinokylin.store.report.Reports;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Lists models, cubes, cuboids, segments, jobs and queries. A user sees those of the models whose data they see in
 * full.
 */
public final class SystemTables {
    public static final String SCHEMA = "kylin_system";

    private static final int JOBS_PER_PROJECT = 1000;

    private final CubeCatalog catalog;

    private final QueryRecorder recorder;
    private final TypeManager types;

    @Inject
    public SystemTables(CubeCatalog catalog, QueryRecorder recorder, TypeManager types) {
        this.types = types;
        this.recorder = recorder;
        this.catalog = catalog;
    }

    public static boolean owns(SchemaTableName name) {
        return name.getSchemaName().equals(SCHEMA)
                && Set.of("models", "cubes", "cuboids", "segments", "jobs", "queries")
                        .contains(name.getTableName());
    }

    public Set<SystemTable> all() {
        return Set.of(
                table("models", Reports.MODELS, this::models),
                table("cubes", Reports.CUBES, this::cubes),
                table(
                        "cuboids",
                        Reports.CUBOIDS,
                        reader -> cubes(reader).stream()
                                .flatMap(cube -> cube.cuboidRows().stream())
                                .toList()),
                table(
                        "segments",
                        Reports.SEGMENTS,
                        reader -> cubes(reader).stream()
                                .flatMap(cube -> cube.segmentRows().stream())
                                .toList()),
                table("jobs", Reports.JOBS, this::jobs),
                table("queries", Reports.QUERIES, this::queries));
    }

    private List<SavedModel> models(Visibility reader) {
        return catalog.current(true).models().stream()
                .filter(saved -> reader.seesAllOf(saved.model()))
                .toList();
    }

    /** An entry's cuboid and reason may be those of any model of its fact table. */
    private List<LoggedQuery> queries(Visibility reader) {
        recorder.flush();
        Map<TableName, Boolean> facts = catalog.current(true).models().stream()
                .collect(toMap(
                        saved -> saved.model().fact(), saved -> reader.seesAllOf(saved.model()), Boolean::logicalAnd));
        return catalog.store().queryLog().list().stream()
                .filter(query -> facts.getOrDefault(query.fact(), false) && reader.mayKnowOf(query))
                .toList();
    }

    private <T> SystemTable table(String name, Report<T> listing, Function<Visibility, List<T>> items) {
        List<ColumnMetadata> columns = listing.fields().stream()
                .map(field -> new ColumnMetadata(field.name(), type(field.kind())))
                .toList();
        return new ListedTable(
                new SchemaTableName(SCHEMA, name),
                columns,
                access -> catalog.withStore(store -> listing.rows(items.apply(new Visibility(access, types)))));
    }

    private static Type type(Class<?> kind) {
        if (kind == Long.class) {
            return BIGINT;
        }
        if (kind == Double.class) {
            return DOUBLE;
        }
        return kind == Boolean.class ? BOOLEAN : VARCHAR;
    }

    private List<Reports.CubeRow> cubes(Visibility reader) {
        return models(reader).stream()
                .flatMap(model -> model.cubes().stream())
                .map(cube -> Reports.CubeRow.of(catalog.store(), cube))
                .toList();
    }

    private List<Job> jobs(Visibility reader) {
        Multimap<String, String> cubes = models(reader).stream()
                .flatMap(model -> model.cubes().stream())
                .collect(ImmutableSetMultimap.toImmutableSetMultimap(SavedCube::project, SavedCube::name));
        return cubes.keySet().stream()
                .flatMap(project -> catalog.store().jobs().list(project, JOBS_PER_PROJECT).stream())
                .filter(job -> cubes.containsEntry(job.project(), job.cube()))
                .toList();
    }
}
