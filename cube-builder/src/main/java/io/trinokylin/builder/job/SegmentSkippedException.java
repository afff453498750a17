package io.trinokylin.builder.job;

import io.trinokylin.builder.FailedException;

/** One segment was left as it is. The job does the rest of its work before it fails. */
final class SegmentSkippedException extends FailedException {
    SegmentSkippedException(String reason) {
        super(reason);
    }
}
