package io.trinokylin.offer;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;

/** What a connector says about an offered aggregation. */
public sealed interface Reply {
    /**
     * The handle gives the aggregation's rows.
     *
     * @param singleSplit whether all of them come from one split
     * @param remainder scans to {@link Offer.Fetch}. Together they give the rows of one table that the answer leaves
     *     out
     * @param dictionaries one scan for each {@link Functions#SKETCH} that counts values which do not fit in 64 bits, in
     *     their order. Its columns are a value and the number that the sketch holds for it
     */
    record Answer(boolean singleSplit, List<Integer> remainder, List<Integer> dictionaries) implements Reply {}

    /**
     * The handle must be dropped.
     *
     * @param partPossible whether an {@link Offer.Part} is worth making
     */
    record Refusal(boolean partPossible, String reason) implements Reply {}

    default String encode() {
        return switch (this) {
            case Answer answer ->
                "answer " + answer.singleSplit() + " " + encode(answer.remainder()) + ";"
                        + encode(answer.dictionaries());
            case Refusal refusal -> "refusal " + refusal.partPossible() + " " + refusal.reason();
        };
    }

    static Reply parse(String text) {
        String[] words = text.split(" ", 3);
        return switch (words.length == 3 ? words[0] : "") {
            case "answer" ->
                new Answer(
                        Boolean.parseBoolean(words[1]),
                        numbers(words[2].split(";", -1)[0]),
                        numbers(words[2].split(";", -1)[1]));
            case "refusal" -> new Refusal(Boolean.parseBoolean(words[1]), words[2]);
            default -> throw new IllegalArgumentException("Not a reply: " + text);
        };
    }

    private static String encode(List<Integer> numbers) {
        return numbers.stream().map(Object::toString).collect(joining(","));
    }

    private static List<Integer> numbers(String text) {
        return Arrays.stream(text.split(","))
                .filter(number -> !number.isEmpty())
                .map(Integer::valueOf)
                .toList();
    }
}
