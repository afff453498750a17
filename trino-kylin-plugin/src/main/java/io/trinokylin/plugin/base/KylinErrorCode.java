package io.trinokylin.plugin.base;

import io.trino.spi.ErrorCode;
import io.trino.spi.ErrorCodeSupplier;
import io.trino.spi.ErrorType;
import io.trinokylin.store.task.ErrorCodes;

/** This plugin's errors. */
public enum KylinErrorCode implements ErrorCodeSupplier {
    KYLIN_CUBE_REQUIRED(ErrorCodes.CUBE_REQUIRED, ErrorType.USER_ERROR),
    KYLIN_STORAGE_ERROR(ErrorCodes.STORAGE_ERROR, ErrorType.EXTERNAL),
    KYLIN_STORE_ERROR(ErrorCodes.STORE_ERROR, ErrorType.EXTERNAL),
    KYLIN_SOURCE_CHANGED(ErrorCodes.SOURCE_CHANGED, ErrorType.EXTERNAL),
    KYLIN_UNKNOWN_TASK(ErrorCodes.UNKNOWN_TASK, ErrorType.USER_ERROR),
    KYLIN_UNUSABLE_TABLE(ErrorCodes.UNUSABLE_TABLE, ErrorType.USER_ERROR);

    @SuppressWarnings("ImmutableEnumChecker")
    private final ErrorCode code;

    KylinErrorCode(int number, ErrorType type) {
        this.code = new ErrorCode(number, name(), type);
    }

    @Override
    public ErrorCode toErrorCode() {
        return code;
    }
}
