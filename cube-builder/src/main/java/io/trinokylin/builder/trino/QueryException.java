package io.trinokylin.builder.trino;

import static com.google.common.base.Throwables.getRootCause;

import io.trinokylin.builder.FailedException;
import io.trinokylin.store.task.ErrorCodes;
import java.sql.SQLException;
import java.util.Set;
import java.util.regex.Pattern;

/** Trino refused or failed a statement, or could not be reached. */
public final class QueryException extends FailedException {
    private static final Pattern PREFIX = Pattern.compile("^Query failed \\(#\\w+\\): (line \\d+:\\d+: )?");
    /** The codes of Trino's own errors that are the statement's fault lie below this one. */
    private static final int FIRST_INTERNAL_CODE = 0x0001_0000;

    /** EXCEEDED_GLOBAL_MEMORY_LIMIT, CLUSTER_OUT_OF_MEMORY and EXCEEDED_LOCAL_MEMORY_LIMIT. */
    private static final Set<Integer> OUT_OF_MEMORY = Set.of(0x0002_0001, 0x0002_0004, 0x0002_0007);

    /** CATALOG_NOT_FOUND and SCHEMA_NOT_FOUND. */
    private static final Set<Integer> NO_SUCH_SCHEMA = Set.of(44, 45);

    /** Connectors have the codes from this one on. */
    private static final int FIRST_CONNECTOR_CODE = 0x0100_0000;

    private final int code;

    public QueryException(SQLException cause) {
        super(describe(cause), cause);
        this.code = cause.getErrorCode();
    }

    private static String describe(SQLException failure) {
        String message = String.valueOf(failure.getMessage());
        return PREFIX.matcher(message).find()
                ? PREFIX.matcher(message).replaceFirst("")
                : "Trino did not run the statement: " + getRootCause(failure);
    }

    public boolean isUserError() {
        return code > 0 && code < FIRST_INTERNAL_CODE;
    }

    /** Returns whether a file or a partition may have gone away while the statement read it. */
    public boolean suggestsSourceChange() {
        return code == ErrorCodes.SOURCE_CHANGED || isSourceError();
    }

    /** Returns whether the source's own connector could not list or read something. */
    public boolean isSourceError() {
        return code >= FIRST_CONNECTOR_CODE && !ErrorCodes.isOwn(code);
    }

    public boolean isOutOfMemory() {
        return OUT_OF_MEMORY.contains(code);
    }

    boolean isStorageError() {
        return code == ErrorCodes.STORAGE_ERROR;
    }

    boolean isUnknownTask() {
        return code == ErrorCodes.UNKNOWN_TASK;
    }

    public boolean isUnusableTable() {
        return code == ErrorCodes.UNUSABLE_TABLE;
    }

    boolean isCubeRequired() {
        return code == ErrorCodes.CUBE_REQUIRED;
    }

    boolean isMissingCatalogOrSchema() {
        return NO_SUCH_SCHEMA.contains(code);
    }
}
