package io.trinokylin.store.db;

import io.trinokylin.store.Ids;
import io.trinokylin.store.job.Lease;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jdbi.v3.core.Handle;

/** The directories that this store's jobs have written to. */
public final class Directories {
    private final Database database;

    Directories(Database database) {
        this.database = database;
    }

    /** Records a new directory for a job, and returns its path under the storage location. */
    public String allocate(Lease lease) {
        return database.write(handle -> {
            Jobs.check(handle, lease);
            String name = handle.select("SELECT id FROM store_info")
                            .mapTo(String.class)
                            .one() + "/" + Ids.random();
            handle.execute("INSERT INTO directories VALUES (?, ?, NULL, FALSE)", name, lease.jobId());
            return name;
        });
    }

    /**
     * Returns the directories that no segment has used since the given time, and that no job can still resume from.
     *
     * @param job if present, only that job's
     */
    public List<String> garbage(Instant unusedSince, Optional<Long> job) {
        return database.read(
                handle -> handle.select("""
                SELECT name FROM directories d
                WHERE (released_at IS NULL OR released_at < ?) AND job_id BETWEEN ? AND ?
                AND NOT EXISTS (SELECT 1 FROM directory_uses s WHERE s.directory = d.name)
                AND NOT EXISTS (SELECT 1 FROM jobs j WHERE j.id = d.job_id AND j.status NOT IN ('FINISHED', 'DISCARDED'))
                ORDER BY name""", unusedSince.toEpochMilli(), job.orElse(0L), job.orElse(Long.MAX_VALUE))
                        .mapTo(String.class)
                        .list());
    }

    /**
     * Records that a file in each of the directories could not be read. That condemns nothing: a builder verifies the
     * files before it acts.
     */
    public void report(Collection<String> names) {
        setReported(names, true);
    }

    /** Records that the directories' files have been found sound. */
    public void clearReports(Collection<String> names) {
        setReported(names, false);
    }

    private void setReported(Collection<String> names, boolean reported) {
        if (!names.isEmpty()) {
            database.revise(handle -> names.forEach(
                    name -> handle.execute("UPDATE directories SET reported = ? WHERE name = ?", reported, name)));
        }
    }

    public Set<String> reported() {
        return database.read(handle -> handle.select("SELECT name FROM directories WHERE reported")
                .mapTo(String.class)
                .set());
    }

    /** Forgets directories that have been deleted. */
    public void forget(List<String> names) {
        database.write(handle -> names.stream()
                .mapToInt(name -> handle.execute("DELETE FROM directories WHERE name = ?", name))
                .sum());
    }

    static void use(Handle handle, String user, Set<String> directories) {
        directories.forEach(directory -> handle.execute("INSERT INTO directory_uses VALUES (?, ?)", user, directory));
    }

    static void release(Handle handle, String user) {
        handle.execute(
                "UPDATE directories SET released_at = ? WHERE name IN (SELECT directory FROM directory_uses WHERE user_id = ?)",
                System.currentTimeMillis(),
                user);
        handle.execute("DELETE FROM directory_uses WHERE user_id = ?", user);
    }
}
