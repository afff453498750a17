package io.trinokylin.offer;

/**
 * The contract between the planner add-on and the plugin. They have different class loaders, so they exchange text.
 *
 * <ol>
 *   <li>A catalog takes offers if its session property {@link #VERSION_PROPERTY} has {@link #VERSION} as its default.
 *   <li>For each of its calls, the add-on sets {@link #OFFER_PROPERTY} to an {@link Offer}. The offer says what the
 *       call means.
 *   <li>An offer begins with {@code applyProjection} on each table. A connector that has no use for a table returns
 *       nothing. Joins, filters and projections follow, then {@code applyAggregation}.
 *   <li>The add-on then calls {@code getInfo} on the resulting handle, and gets a {@link Reply}. It keeps the handle
 *       only if that is an answer. No other handle of an offer is ever scanned, so the connector may accept what it
 *       cannot run.
 * </ol>
 */
public final class Protocol {
    /** Changes whenever an offer, a reply or one of the {@link Functions} does. */
    public static final int VERSION = 2;

    public static final String OFFER_PROPERTY = "cube_offer";
    public static final String VERSION_PROPERTY = "cube_protocol";

    /** What either side says when the other has another version. */
    public static final String MISMATCH =
            "the planner add-on and the kylin plugin are of different releases. Install both from one release";

    private Protocol() {}
}
