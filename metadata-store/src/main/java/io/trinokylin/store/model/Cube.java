package io.trinokylin.store.model;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Dimensions, measures, and the cuboids to build of them.
 *
 * @param dimensions all that cuboids have as columns: extended columns and those of table indexes too
 * @param extended the host of each extended column, by their ids
 * @param derived lookup columns that stay out of the cuboids, and are found through the join's key
 * @param notes by the name of a dimension or a measure
 * @param settings overrides of the project's settings
 */
public record Cube(
        String name,
        String description,
        List<NamedExpression> dimensions,
        Map<String, String> extended,
        List<Column> derived,
        List<Measure> measures,
        Map<String, Note> notes,
        List<Cuboid> cuboids,
        RefreshPolicy refresh,
        Map<String, String> settings) {
    /** What people are told of a dimension or a measure. Either part may be empty. */
    public record Note(String displayName, String text) {
        public static final Note NONE = new Note("", "");

        @Override
        public String toString() {
            return Stream.of(displayName, text).filter(part -> !part.isEmpty()).collect(joining(": "));
        }
    }

    /** Returns what each cuboid row stores beside its dimensions. The count of rows comes first. */
    public List<State> states() {
        return Stream.concat(Stream.of(State.ROWS), measures.stream().flatMap(measure -> measure.states().stream()))
                .distinct()
                .toList();
    }

    /** Returns the names of those ids that are dimensions of this cube. */
    public List<String> dimensionNames(List<String> ids) {
        return ids.stream()
                .flatMap(id -> dimension(id).stream())
                .map(NamedExpression::name)
                .toList();
    }

    public Optional<NamedExpression> dimension(String id) {
        return dimensions.stream()
                .filter(dimension -> dimension.expression().id().equals(id))
                .findFirst();
    }

    /** Returns the expressions that a build computes for each row. */
    public List<ModelExpression> expressions() {
        return Stream.concat(
                        dimensions.stream().map(NamedExpression::expression),
                        states().stream().flatMap(state -> state.arguments().stream()))
                .distinct()
                .toList();
    }

    public Note note(String of) {
        return notes.getOrDefault(of, Note.NONE);
    }
}
