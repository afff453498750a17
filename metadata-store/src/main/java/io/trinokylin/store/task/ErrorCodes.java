package io.trinokylin.store.task;

/** The numbers of the plugin's errors, by which the builder tells them apart. */
public final class ErrorCodes {
    private static final int FIRST = 0x0C0B_0000;

    public static final int CUBE_REQUIRED = FIRST;
    public static final int STORAGE_ERROR = FIRST + 1;
    public static final int STORE_ERROR = FIRST + 2;
    public static final int SOURCE_CHANGED = FIRST + 3;
    public static final int UNKNOWN_TASK = FIRST + 4;

    /** A table is missing, or is of a kind that no cube can be built on. */
    public static final int UNUSABLE_TABLE = FIRST + 5;

    /** How the message of {@link #CUBE_REQUIRED} begins. */
    public static final String CUBE_REQUIRED_PREFIX = "cube_usage is required, but the ";

    private ErrorCodes() {}

    public static boolean isOwn(int code) {
        return code >>> 16 == FIRST >>> 16;
    }
}
