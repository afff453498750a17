package io.trinokylin.plugin.match;

import io.trinokylin.plugin.FakeSource;
import io.trinokylin.plugin.Offers;
import io.trinokylin.plugin.catalog.BuiltCube;
import io.trinokylin.plugin.query.Aggregation;
import io.trinokylin.plugin.query.NoMatch;
import io.trinokylin.plugin.query.ResultShape;
import io.trinokylin.plugin.query.SourceShare;
import java.util.List;

/** Matches SQL with a cube, without a server. */
final class Matching {
    private Matching() {}

    static String match(BuiltCube cube, String sql) {
        return match(cube, sql, ResultShape.GROUPS, false);
    }

    /** Returns the cuboids that answer and the number of segments, or else the reason why none does. */
    static String match(BuiltCube cube, String sql, ResultShape shape, boolean maySkip) {
        Offers.Offered offered = Offers.of(sql);
        try {
            Binding binding = Binding.all(offered.query(), cube.model()).getFirst();
            Aggregation aggregation = new Aggregation(
                    offered.aggregation().keys(), offered.aggregation().aggregates(), shape);
            CountedFilter asked = new CountedFilter(
                    new Routes(cube, binding, Offers.TYPES, _ -> true, List.of()),
                    aggregation.replace(binding::rename));
            CountedFilter way = CountedFilter.all(asked.routes(), asked.aggregation()).stream()
                    .findFirst()
                    .orElse(asked);
            Match match = CubeMatcher.of(
                            way.routes(),
                            new FakeSource()
                                    .partitioning(binding.table(offered.query(), "sales")
                                            .scan()),
                            way.aggregation(),
                            false)
                    .match(cube.segments(), maySkip, found -> found);
            CubeAnswer answer = new CubeAnswer(
                    offered.query(),
                    aggregation,
                    cube.saved(),
                    match.rollup(),
                    match.choices(),
                    List.of(),
                    List.of(),
                    SourceShare.NONE,
                    List.of());
            Cost.checkCheaperThanSource(answer);
            return answer.describeCuboids().replace("cube=c cuboid=", "") + " in "
                    + answer.choices().size();
        } catch (NoMatch e) {
            return e.getMessage();
        }
    }
}
