package io.trinokylin.builder.design;

import static java.util.Locale.ENGLISH;

import io.trinokylin.store.report.Report;
import java.util.Optional;

/**
 * Something that a check found.
 *
 * @param subject a table, a column, or a cube's name
 * @param size present for a cuboid's estimate
 */
public record Finding(Kind kind, String subject, String message, Optional<Estimates.Size> size) {
    /** An error would fail the build. */
    public enum Kind {
        ERROR,
        WARNING,
        ADVICE,
        CUBOID
    }

    public static final Report<Finding> LISTING = Report.<Finding>of()
            .text("kind", finding -> finding.kind().name().toLowerCase(ENGLISH))
            .text("subject", Finding::subject)
            .optionalNumber("rows", finding -> finding.size().map(Estimates.Size::rows))
            .optionalNumber("bytes", finding -> finding.size().map(Estimates.Size::bytes))
            .text("message", Finding::message);
}
