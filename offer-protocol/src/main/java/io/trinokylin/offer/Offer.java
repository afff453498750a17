package io.trinokylin.offer;

import java.util.Optional;

/** What the add-on's calls to a connector mean. */
public sealed interface Offer {
    /** An aggregation, of all the rows. */
    record Groups() implements Offer {}

    /** An aggregation, of any part of the rows. The reply describes the remainder. */
    record Part() implements Offer {}

    /**
     * An aggregation of which only so many groups are used: those with the greatest values of its one aggregate. NULL
     * is the least.
     */
    record Top(int limit) implements Offer {}

    /** No aggregation. The grouping keys are the query's columns, and each row is wanted as often as it occurs. */
    record Rows() implements Offer {}

    /**
     * Asks {@code applyFilter} for a scan that a reply named. It is asked of each of the offer's tables, and only the
     * right one gives it.
     */
    record Fetch(int scan) implements Offer {}

    /**
     * Tells {@code applyProjection} why the add-on made no offer for an aggregation over the table. The reason holds no
     * value of the query.
     */
    record Declined(String reason) implements Offer {}

    /**
     * Asks {@code applyProjection} whether the table is the fact table of a cube. Only then does it return anything.
     */
    record Fact() implements Offer {}

    /** The call comes from Trino's own optimizers, after the add-on's offers. */
    record None() implements Offer {}

    default String encode() {
        return Protocol.VERSION + " "
                + switch (this) {
                    case Groups _ -> "groups";
                    case Part _ -> "part";
                    case Top top -> "top " + top.limit();
                    case Rows _ -> "rows";
                    case Fact _ -> "fact";
                    case Fetch fetch -> "fetch " + fetch.scan();
                    case Declined declined -> "declined " + declined.reason();
                    case None _ -> "none";
                };
    }

    /** Returns nothing for text that is not an offer of this version. */
    static Optional<Offer> parse(String text) {
        String[] words = text.split(" ", 3);
        if (words.length < 2 || !words[0].equals(Integer.toString(Protocol.VERSION))) {
            return Optional.empty();
        }
        String argument = words.length == 3 ? words[2] : "";
        boolean number = !argument.isEmpty() && argument.matches("\\d{1,9}");
        return Optional.ofNullable(
                switch (words[1]) {
                    case "groups" -> new Groups();
                    case "part" -> new Part();
                    case "top" -> number ? new Top(Integer.parseInt(argument)) : null;
                    case "rows" -> new Rows();
                    case "fact" -> new Fact();
                    case "fetch" -> number ? new Fetch(Integer.parseInt(argument)) : null;
                    case "declined" -> new Declined(argument);
                    case "none" -> new None();
                    default -> null;
                });
    }
}
