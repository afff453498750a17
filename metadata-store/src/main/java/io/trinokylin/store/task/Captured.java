package io.trinokylin.store.task;

import static io.airlift.json.JsonCodec.jsonCodec;

import io.trinokylin.store.model.ExpressionTree;
import io.trinokylin.store.model.RowFilter;
import java.util.List;

/**
 * What the connector was offered in an aggregation over {@link Task#CAPTURE}.
 *
 * @param arguments those of its one aggregate
 * @param restrictions its filter
 */
public record Captured(List<ExpressionTree> arguments, List<RowFilter.Restriction> restrictions) {
    public static final PlanText<Captured> IN_PLAN = new PlanText<>("captured", jsonCodec(Captured.class));
}
