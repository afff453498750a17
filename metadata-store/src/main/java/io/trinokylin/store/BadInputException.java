package io.trinokylin.store;

/**
 * The user asked for something that cannot be done as asked. The message names the cause and, where it can, the fix.
 */
public class BadInputException extends RuntimeException {
    public BadInputException(String message) {
        super(message);
    }
}
