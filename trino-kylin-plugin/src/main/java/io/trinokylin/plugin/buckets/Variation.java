package io.trinokylin.plugin.buckets;

/** What an expression's values are over the rows of one bucket. */
sealed interface Variation {
    Variation CONSTANT = new Constant();
    Variation UNKNOWN = new Unknown();

    /** They are all the same. */
    record Constant() implements Variation {}

    /**
     * None is NULL, and all lie between those of the bucket's first and last instant, whichever of these is the
     * greater.
     *
     * @param onlyByDay whether that holds only for their days, as after adding a month to the 30th and the 31st
     */
    record Between(Object first, Object last, boolean onlyByDay) implements Variation {}

    /** Nothing is known. */
    record Unknown() implements Variation {}
}
