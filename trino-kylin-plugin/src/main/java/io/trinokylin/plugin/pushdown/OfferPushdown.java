package io.trinokylin.plugin.pushdown;

import io.trino.spi.connector.ConnectorTableHandle;
import io.trinokylin.offer.Offer;
import io.trinokylin.offer.Reply;
import io.trinokylin.plugin.match.CubeAnswer;
import io.trinokylin.plugin.planning.CubePlanner;
import io.trinokylin.plugin.planning.QueryContext;
import io.trinokylin.plugin.query.Aggregation;
import io.trinokylin.plugin.query.NoMatch;
import io.trinokylin.plugin.query.ResultShape;
import io.trinokylin.plugin.query.StarQuery;
import io.trinokylin.store.model.TableName;
import java.util.Optional;

/** The add-on's offer of an aggregation, which a cube answers or refuses. */
final class OfferPushdown extends StarPushdown {
    private final QueryContext context;
    private final CubePlanner planner;
    private final Offer offer;

    OfferPushdown(QueryContext context, CubePlanner planner, Offer offer) {
        super(context.source(), ResultShape.of(offer));
        this.context = context;
        this.planner = planner;
        this.offer = offer;
    }

    @Override
    protected boolean wants(TableName table) {
        return context.cubesUsing(table).stream()
                .anyMatch(cube -> offer instanceof Offer.Fact
                        ? cube.model().fact().equals(table)
                        : cube.offers(ResultShape.of(offer).kind()));
    }

    @Override
    protected ConnectorTableHandle accept(StarQuery query, Aggregation aggregation) {
        CubePlanner.Decision decision = offer instanceof Offer.Part
                ? planner.part(context, query, aggregation)
                : planner.whole(context, query, aggregation);
        boolean partPossible = decision.nearestMiss()
                .filter(miss -> miss.stage() == NoMatch.Stage.PARTIAL)
                .isPresent();
        // The connector completes a top-N itself.
        Optional<CubeAnswer> answer = decision.answer()
                .or(() -> partPossible && offer instanceof Offer.Top
                        ? planner.part(context, query, aggregation).answer()
                        : Optional.empty());
        if (answer.isPresent()) {
            context.outcomes().offered(answer.get());
            return CubeHandle.of(answer.get());
        }
        return new RefusedHandle(new Reply.Refusal(
                partPossible,
                decision.nearestMiss()
                        .map(NoMatch::withoutValues)
                        .orElse("none of its tables is a cube's fact table")));
    }
}
