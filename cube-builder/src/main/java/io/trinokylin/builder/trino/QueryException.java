package io.trinokylin.builder.trino;

import static com.google.common.base.Throwables.getRootCause;

import io.trinokylin.builder.FailedException;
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

    private static final int STORAGE_ERROR = 0x0C0B_0001;
    private static final int SOURCE_CHANGED = 0x0C0B_0003;
    private static final int UNKNOWN_TASK = 0x0C0B_0004;
    private static final int HIVE_ERRORS = 0x0100;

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
        return code == SOURCE_CHANGED || isSourceError();
    }

    /** Returns whether the source's own connector could not list or read something. */
    public boolean isSourceError() {
        return (code >>> 16) == HIVE_ERRORS;
    }

    public boolean isOutOfMemory() {
        return OUT_OF_MEMORY.contains(code);
    }

    boolean isStorageError() {
        return code == STORAGE_ERROR;
    }

    boolean isUnknownTask() {
        return code == UNKNOWN_TASK;
    }
}
