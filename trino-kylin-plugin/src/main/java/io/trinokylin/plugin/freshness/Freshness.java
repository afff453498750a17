package io.trinokylin.plugin.freshness;

import io.trinokylin.plugin.query.NoMatch;

/** Whether a cube's segments hold the rows that the source would give a query now. */
public sealed interface Freshness {
    /** The coverage's segments hold exactly those rows. */
    record Fresh(Coverage coverage) implements Freshness {}

    /** They hold some of them, and the coverage can say which files have the others. */
    record Partial(Coverage coverage, NoMatch reason) implements Freshness {}

    /** No segment can be used. */
    record Stale(NoMatch reason) implements Freshness {}

    /** Returns the coverage, unless the cube is stale. */
    default Coverage usable() throws NoMatch {
        return switch (this) {
            case Fresh fresh -> fresh.coverage();
            case Partial partial -> partial.coverage();
            case Stale stale -> throw stale.reason();
        };
    }

    /** Returns the coverage if the cube is fresh. */
    default Coverage whole() throws NoMatch {
        if (this instanceof Partial partial) {
            throw partial.reason();
        }
        return usable();
    }
}
