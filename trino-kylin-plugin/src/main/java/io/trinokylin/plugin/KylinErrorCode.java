package io.trinokylin.plugin;

import io.trino.spi.ErrorCode;
import io.trino.spi.ErrorCodeSupplier;
import io.trino.spi.ErrorType;

/** This plugin's errors. */
public enum KylinErrorCode implements ErrorCodeSupplier {
    KYLIN_CUBE_REQUIRED(0, ErrorType.USER_ERROR),
    KYLIN_STORAGE_ERROR(1, ErrorType.EXTERNAL),
    KYLIN_STORE_ERROR(2, ErrorType.EXTERNAL),
    KYLIN_SOURCE_CHANGED(3, ErrorType.EXTERNAL),
    KYLIN_UNKNOWN_TASK(4, ErrorType.USER_ERROR);

    @SuppressWarnings("ImmutableEnumChecker")
    private final ErrorCode code;

    KylinErrorCode(int number, ErrorType type) {
        this.code = new ErrorCode(0x0C0B_0000 + number, name(), type);
    }

    @Override
    public ErrorCode toErrorCode() {
        return code;
    }
}
