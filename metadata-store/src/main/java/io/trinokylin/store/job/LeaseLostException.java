package io.trinokylin.store.job;

/** The job was discarded, or another builder took it over. */
public final class LeaseLostException extends RuntimeException {
    public LeaseLostException(Lease lease) {
        super("Job " + lease.jobId() + " was discarded or taken over by another builder");
    }
}
