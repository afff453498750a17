package io.trinokylin.store.job;

import static java.util.Locale.ENGLISH;

import com.google.common.base.Enums;
import io.trinokylin.store.BadInputException;

/** Where a job stands. */
public enum JobStatus {
    NEW,
    PENDING,
    RUNNING,
    FINISHED,
    ERROR,
    DISCARDED;

    /** Reads the name of a status in which a job has stopped. */
    public static JobStatus parseEnd(String text) {
        return Enums.getIfPresent(JobStatus.class, text.toUpperCase(ENGLISH))
                .toJavaUtil()
                .filter(status -> !status.active())
                .orElseThrow(() -> new BadInputException(
                        "'%s' is not how a job ends. Use finished, error or discarded".formatted(text)));
    }

    public boolean active() {
        return this == NEW || this == PENDING || this == RUNNING;
    }
}
