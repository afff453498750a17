package io.trinokylin.store.db;

import static io.airlift.json.JsonCodec.jsonCodec;
import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingLong;

import io.airlift.json.JsonCodec;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.Ids;
import io.trinokylin.store.job.Job;
import io.trinokylin.store.job.JobRequest;
import io.trinokylin.store.job.JobStatus;
import io.trinokylin.store.job.Lease;
import io.trinokylin.store.job.LeaseLostException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** Jobs and their leases. A cube runs one job at a time, in the order in which they were queued. */
public final class Jobs {
    /** Jobs that have finished or were discarded are deleted once so many newer ones exist. */
    static final int KEPT = 10_000;

    /** A cube may be synced every minute, so only this many of its finished syncs are kept. */
    static final int KEPT_SYNCS = 100;

    private static final String BACK_OF_QUEUE = "(SELECT coalesce(max(queue_position), 0) + 1 FROM jobs)";
    private static final JsonCodec<JobRequest> CODEC = jsonCodec(JobRequest.class);
    private static final String ACTIVE = "status IN ('NEW', 'PENDING', 'RUNNING')";

    private final Database database;

    Jobs(Database database) {
        this.database = database;
    }

    /**
     * Puts a request at the back of its cube's queue, unless it is waiting there already. A job that failed at the same
     * request goes on from where it was.
     */
    public Job submit(SavedCube cube, JobRequest request) {
        return database.write(handle -> {
            List<Job> queue = queue(handle, cube.project(), cube.name());
            if (!queue.isEmpty()
                    && queue.getLast().status() != JobStatus.RUNNING
                    && queue.getLast().request().equals(request)) {
                return queue.getLast();
            }
            return select(
                            handle,
                            "WHERE project = ? AND cube_name = ? AND status = 'ERROR'",
                            cube.project(),
                            cube.name())
                    .stream()
                    .filter(job -> job.request().equals(request))
                    .findFirst()
                    .map(job -> requeue(handle, job.id()))
                    .orElseGet(() -> create(handle, cube, request));
        });
    }

    private Job create(Handle handle, SavedCube cube, JobRequest request) {
        handle.execute("UPDATE store_info SET last_job_id = last_job_id + 1");
        long id = handle.select("SELECT last_job_id FROM store_info")
                .mapTo(long.class)
                .one();
        handle.execute(
                "INSERT INTO jobs (id, project, cube_name, request, status, lease_until, progress, created_at, queue_position) VALUES (?, ?, ?, ?, 'NEW', 0, 0, ?, "
                        + BACK_OF_QUEUE + ")",
                id,
                cube.project(),
                cube.name(),
                CODEC.toJson(request),
                System.currentTimeMillis());
        prune(handle, "id <= ? AND status IN ('FINISHED', 'DISCARDED')", id - KEPT);
        if (request.action() == JobRequest.Action.SYNC) {
            prune(
                    handle,
                    "id IN (SELECT id FROM jobs WHERE project = ? AND cube_name = ? AND request = ? AND status = 'FINISHED' ORDER BY id DESC LIMIT ? OFFSET ?)",
                    cube.project(),
                    cube.name(),
                    CODEC.toJson(request),
                    KEPT,
                    KEPT_SYNCS - 1);
        }
        return get(handle, id);
    }

    private static void prune(Handle handle, String where, Object... arguments) {
        handle.execute("DELETE FROM job_steps WHERE job_id IN (SELECT id FROM jobs WHERE " + where + ")", arguments);
        handle.execute("DELETE FROM jobs WHERE " + where, arguments);
    }

    /** Returns a cube's jobs that are running or waiting, in the order in which they run. */
    public List<Job> queue(String project, String cube) {
        return database.read(handle -> queue(handle, project, cube));
    }

    private List<Job> queue(Handle handle, String project, String cube) {
        return select(handle, "WHERE project = ? AND cube_name = ? AND " + ACTIVE, project, cube).stream()
                .sorted(comparing(job -> job.status() != JobStatus.RUNNING))
                .toList();
    }

    public Job get(long id) {
        return database.read(handle -> get(handle, id));
    }

    /** Returns a project's newest jobs, oldest first. */
    public List<Job> list(String project, int limit) {
        return database
                .read(handle -> select(
                        handle,
                        "WHERE id IN (SELECT id FROM jobs WHERE project = ? ORDER BY id DESC LIMIT ?)",
                        project,
                        limit))
                .stream()
                .sorted(comparingLong(Job::id))
                .toList();
    }

    /** Returns the jobs of a project that are waiting or running, in the order in which they were queued. */
    public List<Job> active(String project) {
        return database.read(handle -> select(handle, "WHERE project = ? AND " + ACTIVE, project));
    }

    /** Starts a waiting job, or takes over an abandoned one. If it has to wait for another job, it becomes PENDING. */
    public Optional<Lease> claim(long id, Duration length, int maxRunning) {
        return database.write(handle -> {
            Job job = get(handle, id);
            if (!job.status().active() || (job.status() == JobStatus.RUNNING && !job.abandoned())) {
                return Optional.empty();
            }
            List<Job> others = select(handle, "WHERE status = 'RUNNING' AND id <> ?", id);
            if (queue(handle, job.project(), job.cube()).getFirst().id() != id
                    || others.stream().filter(other -> !other.abandoned()).count() >= maxRunning) {
                handle.execute("UPDATE jobs SET status = 'PENDING' WHERE id = ? AND status = 'NEW'", id);
                return Optional.empty();
            }
            Lease lease = new Lease(id, Ids.random());
            handle.execute(
                    "UPDATE jobs SET status = 'RUNNING', owner = ?, lease_until = " + database.now()
                            + " + ?, started_at = coalesce(started_at, ?) WHERE id = ?",
                    lease.owner(),
                    length.toMillis(),
                    System.currentTimeMillis(),
                    id);
            return Optional.of(lease);
        });
    }

    /**
     * Extends a lease, and records how far the job has come. It is one statement, so a builder that freezes here holds
     * no lock.
     */
    public void renew(Lease lease, Duration length, double progress) {
        int renewed = database.read(handle -> handle.execute(
                "UPDATE jobs SET lease_until = " + database.now() + " + ?, progress = ? WHERE id = ? AND owner = ?",
                length.toMillis(),
                progress,
                lease.jobId(),
                lease.owner()));
        if (renewed == 0) {
            throw new LeaseLostException(lease);
        }
    }

    /** Ends a job: in ERROR if there is an error, and otherwise FINISHED. */
    public Job end(Lease lease, Optional<String> error) {
        return database.write(handle -> {
            check(handle, lease);
            if (error.isEmpty()) {
                handle.execute("UPDATE jobs SET progress = 1 WHERE id = ?", lease.jobId());
            }
            return stop(handle, lease.jobId(), error.isPresent() ? JobStatus.ERROR : JobStatus.FINISHED, error);
        });
    }

    /** Puts a job that failed back in the queue. Any other job that can still finish is left as it is. */
    public Job resume(long id) {
        return database.write(handle -> {
            if (get(handle, id).status() == JobStatus.DISCARDED) {
                throw new BadInputException(
                        "Job %d was discarded, and cannot be resumed. Run its command again".formatted(id));
            }
            return requeue(handle, id);
        });
    }

    private Job requeue(Handle handle, long id) {
        handle.execute(
                "UPDATE jobs SET status = 'PENDING', error = NULL, ended_at = NULL, queue_position = " + BACK_OF_QUEUE
                        + " WHERE id = ? AND status = 'ERROR'",
                id);
        return get(handle, id);
    }

    /** Ends a job for good. Its builder, if it has one, can publish nothing more. */
    public Job discard(long id) {
        return database.write(handle -> {
            Job job = get(handle, id);
            if (job.status() == JobStatus.FINISHED) {
                throw new BadInputException(
                        "Job %d has finished, and cannot be discarded. Use purge to remove what it built"
                                .formatted(id));
            }
            return stop(handle, id, JobStatus.DISCARDED, job.error());
        });
    }

    private Job stop(Handle handle, long id, JobStatus status, Optional<String> error) {
        handle.createUpdate("UPDATE jobs SET status = ?, error = ?, owner = NULL, ended_at = ? WHERE id = ?")
                .bind(0, status.name())
                .bind(1, error.orElse(null))
                .bind(2, System.currentTimeMillis())
                .bind(3, id)
                .execute();
        if (status != JobStatus.ERROR) {
            handle.execute("UPDATE job_steps SET result = NULL WHERE job_id = ?", id);
        }
        return get(handle, id);
    }

    static void check(Handle handle, Lease lease) {
        if (handle.select("SELECT count(*) FROM jobs WHERE id = ? AND owner = ?", lease.jobId(), lease.owner())
                        .mapTo(int.class)
                        .one()
                == 0) {
            throw new LeaseLostException(lease);
        }
    }

    private Job get(Handle handle, long id) {
        return select(handle, "WHERE id = ?", id).stream()
                .findFirst()
                .orElseThrow(
                        () -> new BadInputException("There is no job %d. The jobs command lists them".formatted(id)));
    }

    private List<Job> select(Handle handle, String where, Object... arguments) {
        return handle.select(
                        "SELECT *, status = 'RUNNING' AND lease_until < " + database.now() + " AS abandoned FROM jobs "
                                + where + " ORDER BY queue_position",
                        arguments)
                .map((row, _) -> new Job(
                        row.getLong("id"),
                        row.getString("project"),
                        row.getString("cube_name"),
                        CODEC.fromJson(row.getString("request")),
                        JobStatus.valueOf(row.getString("status")),
                        row.getDouble("progress"),
                        Optional.ofNullable(row.getString("error")),
                        row.getBoolean("abandoned"),
                        Instant.ofEpochMilli(row.getLong("created_at")),
                        Database.instant(row, "started_at"),
                        Database.instant(row, "ended_at")))
                .list();
    }
}
