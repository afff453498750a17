package io.trinokylin.store.job;

/** A builder's right to run a job. The store checks it inside every transaction that changes something for the job. */
public record Lease(long jobId, String owner) {}
