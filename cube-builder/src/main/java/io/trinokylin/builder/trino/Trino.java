package io.trinokylin.builder.trino;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableMap;
import io.trino.jdbc.TrinoConnection;
import io.trino.jdbc.TrinoStatement;
import io.trinokylin.builder.FailedException;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.Sql;
import io.trinokylin.store.db.Store;
import io.trinokylin.store.job.Lease;
import io.trinokylin.store.segment.DataFile;
import io.trinokylin.store.task.Task;
import io.trinokylin.store.task.Written;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Runs the builder's statements, each under a {@link Task}. They run in UTC and US English wherever the builder does.
 */
public final class Trino {
    private static final Map<String, String> SESSION = ImmutableMap.of(
            // One writer per node aggregates the rows where they are read, and each lookup is on the build side of its
            // join.
            "redistribute_writes",
            "false",
            "scale_writers",
            "false",
            "task_scale_writers_enabled",
            "false",
            "task_min_writer_count",
            "1",
            "task_max_writer_count",
            "1",
            "join_reordering_strategy",
            "NONE");

    private final Endpoint endpoint;
    private final Store store;
    private final Optional<Lease> lease;
    private final Set<Statement> running = ConcurrentHashMap.newKeySet();
    private volatile boolean cancelled;

    public Trino(Endpoint endpoint, Store store) {
        this(endpoint, store, Optional.empty());
    }

    private Trino(Endpoint endpoint, Store store, Optional<Lease> lease) {
        this.endpoint = endpoint;
        this.store = store;
        this.lease = lease;
    }

    /** Returns a client whose statements belong to a job: they carry its tags, and can write while the lease holds. */
    public Trino forJob(Lease held, List<String> clientTags) {
        return new Trino(
                endpoint.with(Map.of("source", source(held.jobId()), "clientTags", String.join(",", clientTags))),
                store,
                Optional.of(held));
    }

    /** Returns a client whose statements are only planned, as if every table had a cube. */
    public Trino surveying() {
        return new Trino(endpoint.adding("extraCredentials", Task.SURVEY, "true"), store, lease);
    }

    private String source(long jobId) {
        return "cube-builder job %d of store %s"
                .formatted(jobId, store.open().id().substring(0, 8));
    }

    public String catalog() {
        return endpoint.catalog();
    }

    public Result query(Task task, String sql) {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        return run(task, sql, _ -> {}, rows::add, (columns, _) -> new Result(columns, rows));
    }

    /** Runs a query with too many rows to keep, and returns the columns' names. */
    public List<String> stream(String sql, Consumer<List<@Nullable Object>> rows) {
        return run(Task.NOTHING, sql, _ -> {}, rows, (columns, _) -> columns);
    }

    /** Runs an insert into the task's output, and reports the fraction that is done as it goes. */
    public Written write(Task task, String select, DoubleConsumer progress) {
        return run(
                task,
                "INSERT INTO " + Task.table(Task.OUTPUT) + " " + select,
                progress,
                _ -> {},
                (_, written) -> written.orElseThrow());
    }

    private <T> T run(
            Task task,
            String sql,
            DoubleConsumer progress,
            Consumer<List<@Nullable Object>> rows,
            BiFunction<List<String>, Optional<Written>, T> finish) {
        String token = store.tasks().open(task, lease);
        List<String> columns;
        Optional<Written> written;
        try (Connection connection = endpoint.adding("extraCredentials", Task.CREDENTIAL, token)
                        .with(Map.of("timezone", "UTC"))
                        .connect();
                Statement statement = connection.createStatement()) {
            TrinoConnection session = connection.unwrap(TrinoConnection.class);
            session.setLocale(Locale.US);

            if (task.output().isPresent()) {
                SESSION.forEach(session::setSessionProperty);
            }
            statement.unwrap(TrinoStatement.class).setProgressMonitor(stats -> {
                progress.accept(stats.getProgressPercentage().orElse(0) / 100);
                if (cancelled) {
                    cancel();
                }
            });
            columns = execute(statement, sql, rows);
        } catch (SQLException e) {
            QueryException failure = new QueryException(e);
            if (failure.isStorageError()) {
                store.directories()
                        .report(task.dataFiles().map(DataFile::directory).collect(toSet()));
            }
            throw explain(failure, sql.contains(Task.SCHEMA + "."));
        } finally {
            written = store.tasks().close(token);
        }
        return finish.apply(columns, written);
    }

    private List<String> execute(Statement statement, String sql, Consumer<List<@Nullable Object>> rows)
            throws SQLException {
        running.add(statement);
        try {
            if (cancelled) {
                throw new FailedException("The job was stopped");
            }
            return Result.stream(statement, sql, rows);
        } finally {
            running.remove(statement);
        }
    }

    private RuntimeException explain(QueryException failure, boolean usesBuildSchema) {
        String message = String.valueOf(failure.getMessage());
        if (usesBuildSchema && failure.isMissingCatalogOrSchema()) {
            return new BadInputException(
                    "The server has no catalog %s with connector.name=kylin. Name the right one with --catalog"
                            .formatted(endpoint.catalog()));
        }
        return failure.isUnknownTask() && lease.isEmpty() ? new BadInputException(message) : failure;
    }

    /** Cancels the running statements, and refuses further ones. */
    public void cancel() {
        cancelled = true;
        for (Statement statement : List.copyOf(running)) {
            try {
                statement.cancel();
            } catch (SQLException alreadyClosed) {
                running.remove(statement);
            }
        }
    }

    /** Kills the queries that an earlier builder of a job left running. */
    public void killQueriesOf(long jobId) {
        for (String query : query(
                        Task.NOTHING,
                        "SELECT query_id FROM system.runtime.queries WHERE \"end\" IS NULL AND query LIKE 'INSERT%' AND source = "
                                + Sql.string(source(jobId)))
                .texts()) {
            try {
                query(
                        Task.NOTHING,
                        "CALL system.runtime.kill_query(%s, 'Its job was discarded or taken over')"
                                .formatted(Sql.string(query)));
            } catch (QueryException e) {
                // It has ended meanwhile, or this user may not kill it. Either way it can publish nothing.
                Logger.getLogger(Trino.class.getName()).fine(e::getMessage);
            }
        }
    }

    /** Returns how long the oldest of the server's other queries has been running. */
    public Duration longestRunningQuery() {
        return Duration.ofMillis(Long.parseLong(query(Task.NOTHING, """
                SELECT coalesce(date_diff('millisecond', min(created), now()), 0) FROM system.runtime.queries
                WHERE "end" IS NULL AND query NOT LIKE '%FROM system.runtime.queries%'""").texts().getFirst()));
    }
}
