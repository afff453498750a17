package io.trinokylin.builder.console;

/** What a user may do in a project. Each role can do all that those before it can. */
public enum Role {
    /** Looks at models, cubes, jobs and the query log, and explains queries. */
    QUERY,
    /** Builds, refreshes, merges and purges, and resumes and discards jobs. */
    OPERATION,
    /** Looks at source tables, and changes models. */
    MANAGEMENT,
    /** Gives out roles. */
    ADMIN
}
