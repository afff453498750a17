package io.trinokylin.plugin.pushdown;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

import com.google.inject.Inject;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trinokylin.offer.Offer;
import io.trinokylin.offer.Protocol;
import io.trinokylin.offer.Reply;
import io.trinokylin.plugin.base.KylinHandle;
import io.trinokylin.plugin.base.KylinSessionProperties;
import io.trinokylin.plugin.base.ScanWrapper;
import io.trinokylin.plugin.build.BuildTables;
import io.trinokylin.plugin.build.CapturedHandle;
import io.trinokylin.plugin.planning.CubePlanner;
import io.trinokylin.plugin.planning.QueryContext;
import io.trinokylin.plugin.query.StarHandle;
import io.trinokylin.plugin.scan.Evaluator;
import io.trinokylin.store.task.Task;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Chooses the {@link Pushdown} for a call by who makes it, and checks the handles that end up in a plan. */
public record Pushdowns(CubePlanner planner, CubeSplits splits, Evaluator.Factory evaluators) {
    @Inject
    public Pushdowns {}

    public Pushdown forCall(ConnectorSession session, QueryContext context) {
        Optional<String> text = KylinSessionProperties.offer(session);
        Pushdown source = new SourcePushdown(context, planner);
        boolean captures = BuildTables.isTask(session) || isSurvey(session);
        if (text.isEmpty() && capturesView(session)) {
            throw new TrinoException(
                    NOT_SUPPORTED,
                    "Trino offers its joins to the connector only through the planner add-on, which this server lacks");
        }
        if (text.isEmpty()) {
            return captures
                    ? new CapturePushdown(context.source(), isSurvey(session), Optional.of(source))
                    : new AlonePushdown(context, planner, evaluators, source);
        }
        context.outcomes().addOnCalled();
        Optional<Offer> offer = Offer.parse(text.get());
        if (offer.isEmpty()) {
            context.refuseCubes(Protocol.MISMATCH);
            return source;
        }
        if (capturesView(session)) {
            return switch (offer.get()) {
                case Offer.Groups _ -> new ViewPushdown(context);
                case Offer.Declined declined -> new DeclinedPushdown(context, declined.reason());
                default -> new Pushdown() {};
            };
        }
        return switch (offer.get()) {
            case Offer.None _ -> captures ? new CapturePushdown(context.source(), false, Optional.of(source)) : source;
            case Offer.Groups _, Offer.Fact _
            when captures -> new CapturePushdown(context.source(), isSurvey(session), Optional.empty());
            case Offer.Fetch fetch -> new FetchPushdown(context, fetch.scan());
            case Offer.Declined declined -> new DeclinedPushdown(context, declined.reason());
            case Offer.Groups _, Offer.Part _, Offer.Top _, Offer.Rows _, Offer.Fact _ ->
                captures ? new Pushdown() {} : new OfferPushdown(context, planner, offer.get());
        };
    }

    private static boolean isSurvey(ConnectorSession session) {
        return session.getIdentity().getExtraCredentials().containsKey(Task.SURVEY);
    }

    private static boolean capturesView(ConnectorSession session) {
        return isSurvey(session) && BuildTables.isTask(session);
    }

    /** Returns the reply to the offer that gave a handle, if the call is the add-on's. */
    public Optional<Reply> reply(ConnectorSession session, Supplier<QueryContext> context, ConnectorTableHandle table) {
        if (!isOffer(session)) {
            return Optional.empty();
        }
        return Optional.ofNullable(
                switch (table) {
                    case CubeHandle cube ->
                        new Reply.Answer(
                                splits.isSingleSplit(cube),
                                cube.answer().remainder().stream()
                                        .map(context.get()::register)
                                        .toList(),
                                cube.answer().dictionaries().stream()
                                        .map(context.get()::register)
                                        .toList());
                    case CapturedHandle _ -> new Reply.Answer(false, List.of(), List.of());
                    case RefusedHandle refused -> refused.reply();
                    default -> null;
                });
    }

    private static boolean isOffer(ConnectorSession session) {
        return KylinSessionProperties.offer(session)
                .flatMap(Offer::parse)
                .filter(offer -> !(offer instanceof Offer.None))
                .isPresent();
    }

    /** Fails if a scan of the final plan cannot or may not run, and records what it reads. */
    public void validateScan(ConnectorSession session, QueryContext context, ConnectorTableHandle table) {
        // The add-on sets the property only for its own calls, and this is not one of them.
        if (isOffer(session)) {
            throw offerSetByUser();
        }
        switch (table) {
            case StarHandle _ ->
                throw new TrinoException(
                        NOT_SUPPORTED,
                        isSurvey(session)
                                ? "without the planner add-on, Trino offers the connector no aggregation of this shape"
                                : "Trino does not offer this expression to connectors whole, so no query could match it. CASE and IF need the planner add-on; lambdas, TRY and catalog functions are never offered");
            case CubeHandle cube -> {
                context.outcomes().answered(cube.answer());
                if (cube.answer().share().source() > 0) {
                    context.checkRawRead(cube.answer().cube().model().fact(), true);
                }
            }
            case ScanWrapper wrapper ->
                validateRawScan(session, context, wrapper.scan(), table instanceof RemainderHandle);
            case KylinHandle _ -> {}
            default -> validateRawScan(session, context, table, false);
        }
    }

    private static void validateRawScan(
            ConnectorSession session, QueryContext context, ConnectorTableHandle table, boolean isRemainder) {
        if (capturesView(session)) {
            throw new TrinoException(
                    NOT_SUPPORTED, context.outcomes().anyDeclined().orElse("it aggregates its rows"));
        }
        // Builds skip the source's check for a partition filter. Their token is verified when they ask for splits.
        if (!BuildTables.isTask(session)) {
            context.source().metadata().validateScan(session, table);
            context.checkRawRead(context.source().format().name(table), isRemainder);
        }
    }

    static TrinoException offerSetByUser() {
        return new TrinoException(
                NOT_SUPPORTED, "The session property cube_offer belongs to the planner add-on. Reset it");
    }
}
