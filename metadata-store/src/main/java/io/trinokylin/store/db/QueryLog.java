package io.trinokylin.store.db;

import static io.airlift.json.JsonCodec.jsonCodec;

import io.airlift.json.JsonCodec;
import io.trinokylin.store.Ids;
import io.trinokylin.store.log.LoggedQuery;
import java.util.List;
import org.jdbi.v3.core.statement.PreparedBatch;

/** The latest queries. Older ones are deleted as new ones come. */
public final class QueryLog {
    public static final int KEPT = 10_000;
    private static final JsonCodec<LoggedQuery> CODEC = jsonCodec(LoggedQuery.class);

    private final Database database;

    QueryLog(Database database) {
        this.database = database;
    }

    public void append(List<LoggedQuery> queries) {
        database.write(handle -> {
            PreparedBatch batch = handle.prepareBatch("INSERT INTO query_log VALUES (?, ?, ?)");
            queries.forEach(query -> batch.add(Ids.random(), query.startedAt(), CODEC.toJson(query)));
            batch.execute();
            return handle.execute(
                    "DELETE FROM query_log WHERE started_at <= (SELECT started_at FROM query_log ORDER BY started_at DESC LIMIT 1 OFFSET ?)",
                    KEPT);
        });
    }

    /** Returns the newest first. */
    public List<LoggedQuery> list() {
        return database.read(handle -> handle.select("SELECT content FROM query_log ORDER BY started_at DESC")
                .mapTo(String.class)
                .map(CODEC::fromJson)
                .list());
    }
}
