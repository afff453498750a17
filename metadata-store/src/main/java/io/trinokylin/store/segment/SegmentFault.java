package io.trinokylin.store.segment;

/** Why a segment answers no query, although its files can be read. */
public enum SegmentFault {
    /** Its cuboids may lack rows that it claims. Counting them settles that. */
    UNCHECKED("its rows have yet to be counted"),
    MISCOUNTED("its cuboids do not hold the rows that it claims"),
    /** Its bitmaps hold the numbers of a dictionary that was damaged and replaced. */
    RENUMBERED("its dictionary is damaged");

    private final String reason;

    SegmentFault(String reason) {
        this.reason = reason;
    }

    public String reason() {
        return reason;
    }
}
