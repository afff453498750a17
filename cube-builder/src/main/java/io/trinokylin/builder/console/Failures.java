package io.trinokylin.builder.console;

import static com.google.common.base.Throwables.getRootCause;

import io.airlift.jaxrs.JsonParsingException;
import io.trinokylin.builder.FailedException;
import io.trinokylin.builder.trino.QueryException;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.db.StoreException;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.ExceptionMapper;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns a failure into a status and a message. What is neither the user's fault nor explained goes to the log. */
public record Failures(Consumer<Exception> log) implements ExceptionMapper<Exception> {
    /** What a failed call returns. */
    public record Body(String error) {}

    @Override
    public Response toResponse(Exception failure) {
        int status = switch (failure) {
            case WebApplicationException known -> known.getResponse().getStatus();
            case BadInputException _, JsonParsingException _ -> 400;
            case QueryException query when query.isUserError() -> 400;
            case FailedException _, StoreException _ -> 503;
            default -> 500;
        };
        if (status == 500) {
            log.accept(failure);
        }
        String message = failure instanceof JsonParsingException
                ? "The body is not as this call needs it: "
                        + String.valueOf(getRootCause(failure).getMessage())
                                .lines()
                                .findFirst()
                                .orElse("")
                : String.valueOf(failure.getMessage());
        return Response.status(status)
                .type(MediaType.APPLICATION_JSON)
                .entity(new Body(status == 500 ? "Internal error. The console's own output has the cause" : message))
                .build();
    }

    /** Returns a part of a request that JSON lets a caller leave out. */
    static <T> T required(@Nullable T value, String name) {
        if (value == null) {
            throw new BadInputException("The request needs " + name);
        }
        return value;
    }
}
