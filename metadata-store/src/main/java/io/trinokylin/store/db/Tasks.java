package io.trinokylin.store.db;

import static com.google.common.base.Preconditions.checkArgument;
import static io.airlift.json.JsonCodec.jsonCodec;

import io.airlift.json.JsonCodec;
import io.trinokylin.store.Ids;
import io.trinokylin.store.job.Lease;
import io.trinokylin.store.task.Task;
import io.trinokylin.store.task.Written;
import java.time.Duration;
import java.util.Optional;

/** Tasks, by their secret tokens. A job's task is valid for as long as its lease is. */
public final class Tasks {
    private static final JsonCodec<Task> TASK = jsonCodec(Task.class);
    private static final JsonCodec<Written> WRITTEN = jsonCodec(Written.class);
    private static final Duration LIFETIME = Duration.ofDays(7);

    private final Database database;

    Tasks(Database database) {
        this.database = database;
    }

    /** Saves a task and returns its token. */
    public String open(Task task, Optional<Lease> lease) {
        checkArgument(task.output().isEmpty() || lease.isPresent(), "Only a job may write");
        String token = Ids.random();
        long now = System.currentTimeMillis();
        database.write(handle -> {
            handle.execute("DELETE FROM tasks WHERE expires_at < ?", now);
            return handle.createUpdate("INSERT INTO tasks VALUES (?, ?, ?, ?, ?, NULL)")
                    .bind(0, token)
                    .bind(1, lease.map(Lease::jobId).orElse(null))
                    .bind(2, lease.map(Lease::owner).orElse(null))
                    .bind(3, now + LIFETIME.toMillis())
                    .bind(4, TASK.toJson(task))
                    .execute();
        });
        return token;
    }

    public Optional<Task> find(String token) {
        return database.read(handle -> handle.select("""
                SELECT content FROM tasks t WHERE token = ? AND expires_at > ?
                AND (job_id IS NULL OR EXISTS (SELECT 1 FROM jobs j WHERE j.id = t.job_id AND j.owner = t.owner))""", token, System.currentTimeMillis())
                .mapTo(String.class)
                .findOne()
                .map(TASK::fromJson));
    }

    public void report(String token, Written written) {
        database.write(handle ->
                handle.execute("UPDATE tasks SET result = ? WHERE token = ?", WRITTEN.toJson(written), token));
    }

    /** Deletes a task and returns what was reported for it. */
    public Optional<Written> close(String token) {
        return database.write(handle -> {
            Optional<Written> result = handle.select(
                            "SELECT result FROM tasks WHERE token = ? AND result IS NOT NULL", token)
                    .mapTo(String.class)
                    .findOne()
                    .map(WRITTEN::fromJson);
            handle.execute("DELETE FROM tasks WHERE token = ?", token);
            return result;
        });
    }
}
