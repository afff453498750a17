package io.trinokylin.plugin.query;

import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trinokylin.plugin.KylinErrorCode;
import io.trinokylin.plugin.KylinSessionProperties;
import io.trinokylin.plugin.build.BuildTables;
import io.trinokylin.plugin.catalog.CatalogSnapshot;
import io.trinokylin.plugin.catalog.CubeCatalog;
import io.trinokylin.plugin.catalog.CubeView;
import io.trinokylin.plugin.source.Listing;
import io.trinokylin.plugin.source.SourceLister;
import io.trinokylin.store.db.StoreException;
import io.trinokylin.store.model.TableName;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What is pinned and learned while one query is planned. */
public final class QueryContext {
    private final ConnectorSession session;
    private final ConnectorTransactionHandle transaction;
    private final ConnectorMetadata hive;
    private final CubeCatalog catalog;
    private final Map<SourceLister.Request, Listing> listings = new HashMap<>();
    private final Outcomes outcomes = new Outcomes();
    private @Nullable CatalogSnapshot snapshot;
    private boolean offered;
    private Optional<String> refusal = Optional.empty();
    private KylinSessionProperties.CubeUsage usage;

    public QueryContext(
            ConnectorSession session,
            ConnectorTransactionHandle transaction,
            ConnectorMetadata hive,
            CubeCatalog catalog) {
        this.session = session;
        this.transaction = transaction;
        this.hive = hive;
        this.catalog = catalog;
        this.usage = BuildTables.isTask(session)
                ? KylinSessionProperties.CubeUsage.OFF
                : KylinSessionProperties.cubeUsage(session);
    }

    public String id() {
        return session.getQueryId();
    }

    public ConnectorSession session() {
        return session;
    }

    public ConnectorTransactionHandle transaction() {
        return transaction;
    }

    public ConnectorMetadata hive() {
        return hive;
    }

    /** Returns the listings made so far. Every part of the query gets the same verdict from them. */
    public Map<SourceLister.Request, Listing> listings() {
        return listings;
    }

    /** Makes the statement Hive's alone, as one that changes or analyses a table must be. */
    public void leaveToHive() {
        usage = KylinSessionProperties.CubeUsage.OFF;
    }

    /** Returns whether the planner add-on has taken part in planning this query. */
    boolean offered() {
        return offered;
    }

    void offered(boolean byAddOn) {
        offered |= byAddOn;
    }

    public void refuseCubes(String reason) {
        refusal = Optional.of(reason);
    }

    /** Returns the cubes that this query may use and that have the table in their model. */
    public Set<CubeView> cubesUsing(TableName table) {
        if (usage == KylinSessionProperties.CubeUsage.OFF) {
            return Set.of();
        }
        // A query on tables that no model names costs the store nothing.
        if (snapshot == null && !required() && catalog.recent().using(table).isEmpty()) {
            return Set.of();
        }
        Set<CubeView> cubes = snapshot().using(table);
        return refusal.isPresent() ? Set.of() : cubes;
    }

    private CatalogSnapshot snapshot() {
        if (snapshot == null) {
            try {
                snapshot = catalog.current(required());
            } catch (StoreException e) {
                if (required()) {
                    throw new TrinoException(
                            KylinErrorCode.KYLIN_STORE_ERROR,
                            "cube_usage is required, but the store cannot be reached. " + e.getMessage());
                }
                refuseCubes("the store cannot be reached");
                snapshot = catalog.latest();
            }
        }
        return snapshot;
    }

    public Set<String> reportedDirectories() {
        return snapshot().reported();
    }

    public boolean required() {
        return usage == KylinSessionProperties.CubeUsage.REQUIRED;
    }

    public Outcomes outcomes() {
        return outcomes;
    }

    /** Records that a model's fact table is read from Hive, and fails the query if it must use cubes. */
    public void checkRawRead(TableName table, String otherwise) {
        CatalogSnapshot known = required() ? snapshot() : snapshot;
        if (usage == KylinSessionProperties.CubeUsage.OFF
                || known == null
                || known.withFact(table).isEmpty()) {
            return;
        }
        Optional<Outcomes.Miss> miss = outcomes.missOn(table);
        outcomes.readRaw(
                table,
                refusal.or(() -> miss.map(found -> found.reason().withoutValues()))
                        .orElse(otherwise));
        if (required()) {
            String reason = refusal.or(() -> miss.map(found ->
                            found.reason().getMessage() + found.advice().get()))
                    .orElse(otherwise);
            throw new TrinoException(
                    KylinErrorCode.KYLIN_CUBE_REQUIRED,
                    "cube_usage is required, but the query would read %s from Hive: %s".formatted(table, reason));
        }
    }
}
