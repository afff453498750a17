package io.trinokylin.store.task;

import static io.airlift.json.JsonCodec.jsonCodec;

import io.airlift.json.JsonCodec;
import io.trinokylin.store.model.Form;
import io.trinokylin.store.model.RowFilter;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * What the connector was offered in an aggregation over {@link Task#CAPTURE}.
 *
 * @param arguments those of its one aggregate
 * @param restrictions its filter
 */
public record Captured(List<Form> arguments, List<RowFilter.Restriction> restrictions) {
    private static final JsonCodec<Captured> CODEC = jsonCodec(Captured.class);
    private static final String MARK = "captured=";

    /** Returns text that survives being printed in a plan. */
    public String encode() {
        return MARK + HexFormat.of().formatHex(CODEC.toJsonBytes(this));
    }

    public static Optional<Captured> findIn(String plan) {
        return Pattern.compile(MARK + "(\\p{XDigit}+)")
                .matcher(plan)
                .results()
                .findFirst()
                .map(match -> CODEC.fromJson(HexFormat.of().parseHex(match.group(1))));
    }
}
