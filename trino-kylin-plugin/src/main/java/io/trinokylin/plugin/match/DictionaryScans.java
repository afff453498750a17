package io.trinokylin.plugin.match;

import static io.trino.spi.type.BigintType.BIGINT;
import static java.util.stream.Collectors.toSet;

import io.trino.spi.type.TypeId;
import io.trino.spi.type.TypeManager;
import io.trinokylin.offer.Functions;
import io.trinokylin.plugin.catalog.BuiltCube;
import io.trinokylin.plugin.expr.Expr.Field;
import io.trinokylin.plugin.query.Aggregation;
import io.trinokylin.plugin.query.DictionaryScan;
import io.trinokylin.plugin.query.NoMatch;
import io.trinokylin.plugin.read.Reading;
import io.trinokylin.plugin.read.Rollup;
import io.trinokylin.store.measure.MeasureFunction;
import io.trinokylin.store.measure.StateKind;
import io.trinokylin.store.model.ModelExpression;
import io.trinokylin.store.model.State;
import io.trinokylin.store.model.StoredState;
import io.trinokylin.store.segment.ReadCost;
import io.trinokylin.store.segment.StoredTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds the dictionaries whose numbers are in the bitmaps that an answer hands to the engine. */
public final class DictionaryScans {
    private DictionaryScans() {}

    /** Returns one for each sketch that counts values which no bitmap holds as they are. */
    public static List<DictionaryScan> of(BuiltCube cube, Aggregation aggregation, Match match, TypeManager types)
            throws NoMatch {
        List<DictionaryScan> scans = new ArrayList<>();
        for (int index = 0; index < aggregation.aggregates().size(); index++) {
            Aggregation.Aggregate call = aggregation.aggregates().get(index);
            Rollup.Result result = match.rollup().results().get(index);
            if (call.function().equals(Functions.SKETCH)
                    && result.function() == MeasureFunction.COUNT_DISTINCT
                    && !StateKind.fitsInBitmap(
                            call.arguments().getFirst().type().getDisplayName())) {
                Set<StoredState> read = match.choices().stream()
                        .flatMap(choice -> choice.reading().feeds().stream())
                        .filter(feed -> feed.slot() == result.slots().getFirst())
                        .map(Reading.Feed::stored)
                        .collect(toSet());
                Optional<ModelExpression> encoded = cube.states().stream()
                        .filter(state -> read.equals(Set.of(state.stored())))
                        .flatMap(state -> state.encoded().stream())
                        .findFirst();
                StoredTable dictionary = encoded.flatMap(cube::dictionary)
                        .orElseThrow(() -> new NoMatch(
                                NoMatch.Stage.COLUMNS,
                                "it has no dictionary of %s",
                                call.arguments().getFirst()));
                if (!ReadCost.beatsHive(
                        (double) dictionary.rows(),
                        match.choices().stream()
                                .mapToDouble(choice -> (double) choice.segment().sourceRows())
                                .sum(),
                        false)) {
                    throw new NoMatch(NoMatch.Stage.FRESHNESS, "its dictionary is so large that Hive is cheaper");
                }
                scans.add(new DictionaryScan(
                        cube.model().fact(),
                        Field.stored(
                                encoded.orElseThrow().id(),
                                types.getType(TypeId.of(encoded.get().type()))),
                        Field.stored(State.codeOf(encoded.get()).id(), BIGINT),
                        dictionary.files()));
            }
        }
        return scans;
    }
}
