package io.trinokylin.builder;

/** The request was sound, but the work failed. The message is written for the user. */
public class FailedException extends RuntimeException {
    public FailedException(String message) {
        super(message);
    }

    public FailedException(String message, Throwable cause) {
        super(message, cause);
    }
}
