package io.trinokylin.plugin.query;

import io.trinokylin.offer.Offer;

/**
 * What the add-on promises about the use of an offered aggregation's rows.
 *
 * @param limit for TOP, how many
 */
public record ResultShape(Kind kind, int limit) {
    public static final ResultShape GROUPS = new ResultShape(Kind.GROUPS, 0);

    /** How the rows are used. */
    public enum Kind {
        /** As any aggregation's are. */
        GROUPS,
        /** Only those with the greatest values of the one aggregate are used, NULL counting as the least. */
        TOP,
        /** There is no aggregation. The keys are the query's columns, and each row is wanted as often as it occurs. */
        ROWS
    }

    public static ResultShape of(Offer offer) {
        return switch (offer) {
            case Offer.Top top -> new ResultShape(Kind.TOP, top.limit());
            case Offer.Rows _ -> new ResultShape(Kind.ROWS, 0);
            default -> GROUPS;
        };
    }
}
