package io.trinokylin.store.db;

import static io.airlift.json.JsonCodec.jsonCodec;

import io.airlift.json.JsonCodec;
import io.trinokylin.store.job.JobStep;
import io.trinokylin.store.job.Lease;
import io.trinokylin.store.segment.Content;
import io.trinokylin.store.task.Written;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The steps of jobs. A finished step's result is kept, under a key made of its inputs, while its job can resume. */
public final class Steps {
    private static final JsonCodec<Written> CODEC = jsonCodec(Written.class);

    private final Database database;

    Steps(Database database) {
        this.database = database;
    }

    /** Returns the step's result if it has finished before. Otherwise records that it starts now. */
    public Optional<Written> begin(Lease lease, String key, String name) {
        return database.write(handle -> {
            Jobs.check(handle, lease);
            Optional<Written> result = handle.select(
                            "SELECT result FROM job_steps WHERE job_id = ? AND step_key = ? AND result IS NOT NULL",
                            lease.jobId(),
                            key)
                    .mapTo(String.class)
                    .findOne()
                    .map(CODEC::fromJson);
            if (result.isEmpty()) {
                handle.execute(
                        "INSERT INTO job_steps VALUES (?, ?, ?, ?, NULL, 0, NULL) ON CONFLICT (job_id, step_key) DO UPDATE SET started_at = excluded.started_at",
                        lease.jobId(),
                        key,
                        name,
                        System.currentTimeMillis());
            }
            return result;
        });
    }

    public void finish(Lease lease, String key, Written result) {
        long sourceRows =
                result.contents().values().stream().mapToLong(Content::rows).sum();
        database.write(handle -> {
            Jobs.check(handle, lease);
            return handle.execute(
                    "UPDATE job_steps SET ended_at = ?, source_rows = ?, result = ? WHERE job_id = ? AND step_key = ?",
                    System.currentTimeMillis(),
                    sourceRows,
                    CODEC.toJson(result),
                    lease.jobId(),
                    key);
        });
    }

    public List<JobStep> list(long jobId) {
        return database.read(handle -> handle.select(
                        "SELECT name, started_at, ended_at, source_rows FROM job_steps WHERE job_id = ? ORDER BY started_at, name",
                        jobId)
                .map((row, _) -> new JobStep(
                        row.getString(1),
                        Instant.ofEpochMilli(row.getLong(2)),
                        Database.instant(row, "ended_at"),
                        row.getLong(4)))
                .list());
    }
}
