package io.trinokylin.store.db;

import static io.airlift.json.JsonCodec.jsonCodec;
import static java.util.stream.Collectors.toSet;

import io.airlift.json.JsonCodec;
import io.trinokylin.store.Ids;
import io.trinokylin.store.log.LoggedQuery;
import io.trinokylin.store.model.TableName;
import java.util.List;
import java.util.Set;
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

    /** Returns the queries on some models' fact tables, the newest first. */
    public List<LoggedQuery> list(List<SavedModel> models) {
        Set<TableName> facts =
                models.stream().map(saved -> saved.model().fact()).collect(toSet());
        return list().stream().filter(query -> facts.contains(query.fact())).toList();
    }

    /** Returns the newest first. */
    public List<LoggedQuery> list() {
        return database.read(handle -> handle.select("SELECT content FROM query_log ORDER BY started_at DESC")
                .mapTo(String.class)
                .map(CODEC::fromJson)
                .list());
    }
}
