package io.trinokylin.plugin.planning;

import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trinokylin.plugin.base.KylinErrorCode;
import io.trinokylin.plugin.base.KylinSessionProperties;
import io.trinokylin.plugin.base.KylinSessionProperties.CubeUsage;
import io.trinokylin.plugin.build.BuildTables;
import io.trinokylin.plugin.catalog.BuiltCube;
import io.trinokylin.plugin.catalog.CatalogState;
import io.trinokylin.plugin.catalog.CubeCatalog;
import io.trinokylin.plugin.explain.Outcomes;
import io.trinokylin.plugin.freshness.FreshnessCheck;
import io.trinokylin.plugin.query.SideScan;
import io.trinokylin.plugin.source.Source;
import io.trinokylin.store.db.StoreException;
import io.trinokylin.store.model.TableName;
import io.trinokylin.store.task.ErrorCodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What is pinned and learned while one query is planned. */
public final class QueryContext {
    private final Source source;
    private final CubeCatalog catalog;
    private final FreshnessCheck freshness;
    private final Outcomes outcomes = new Outcomes();
    private final List<SideScan> scans = new ArrayList<>();
    private @Nullable CatalogState state;
    private Optional<String> refusal = Optional.empty();
    private CubeUsage usage;

    QueryContext(Source source, CubeCatalog catalog, FreshnessCheck freshness) {
        this.source = source;
        this.catalog = catalog;
        this.freshness = freshness;
        this.usage = BuildTables.isTask(source.session())
                ? CubeUsage.OFF
                : KylinSessionProperties.cubeUsage(source.session());
    }

    /**
     * Returns the session of the query's first call. Only the add-on's offer differs between calls, so never read that
     * from it.
     */
    public ConnectorSession session() {
        return source.session();
    }

    public Source source() {
        return source;
    }

    public FreshnessCheck freshness() {
        return freshness;
    }

    public Outcomes outcomes() {
        return outcomes;
    }

    /** Returns a number by which the add-on can fetch a scan. */
    public int register(SideScan scan) {
        scans.add(scan);
        return scans.size() - 1;
    }

    public Optional<SideScan> sideScan(int number) {
        return number < scans.size() ? Optional.of(scans.get(number)) : Optional.empty();
    }

    /** Makes the statement the source's alone, as one that changes or analyses a table must be. */
    public void leaveToSource() {
        usage = CubeUsage.OFF;
    }

    public void refuseCubes(String reason) {
        refusal = Optional.of(reason);
    }

    /** Returns the cubes that this query may use and that have the table in their model. */
    public Set<BuiltCube> cubesUsing(TableName table) {
        if (usage == CubeUsage.OFF) {
            return Set.of();
        }
        // A query on tables that no model names costs the store nothing.
        if (state == null && !required() && catalog.recent().using(table).isEmpty()) {
            return Set.of();
        }
        Set<BuiltCube> cubes = state().using(table);
        return refusal.isPresent() ? Set.of() : cubes;
    }

    private CatalogState state() {
        if (state == null) {
            try {
                state = catalog.current(required());
            } catch (StoreException e) {
                if (required()) {
                    throw new TrinoException(
                            KylinErrorCode.KYLIN_STORE_ERROR,
                            "cube_usage is required, but the store cannot be reached. " + e.getMessage());
                }
                refuseCubes("the store cannot be reached");
                state = catalog.latest();
            }
        }
        return state;
    }

    Set<String> reportedDirectories() {
        return state().reported();
    }

    public boolean required() {
        return usage == CubeUsage.REQUIRED;
    }

    /**
     * Records that a table is read from the source, if it is a model's fact table, and fails the query if it must use
     * cubes.
     */
    public void checkRawRead(TableName table, boolean isRemainder) {
        CatalogState known = required() ? state() : state;
        if (usage == CubeUsage.OFF || known == null || known.withFact(table).isEmpty()) {
            return;
        }
        outcomes.readRaw(table, refusal.orElseGet(() -> outcomes.loggedReason(table, isRemainder)), isRemainder);
        if (required()) {
            throw new TrinoException(
                    KylinErrorCode.KYLIN_CUBE_REQUIRED,
                    ErrorCodes.CUBE_REQUIRED_PREFIX
                            + "query would read %s%s from Hive%s: %s"
                                    .formatted(
                                            isRemainder ? "a part of " : "",
                                            table,
                                            isRemainder ? outcomes.describeShare(table) : "",
                                            refusal.orElseGet(() -> outcomes.fullReason(table, isRemainder))));
        }
    }
}
