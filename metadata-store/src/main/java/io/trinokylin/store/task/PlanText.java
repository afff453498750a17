package io.trinokylin.store.task;

import io.airlift.json.JsonCodec;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;

/** Carries values from the connector to the builder in the text of a plan. */
public record PlanText<T>(String mark, JsonCodec<T> codec) {
    public String encode(T value) {
        return mark + "=" + HexFormat.of().formatHex(codec.toJsonBytes(value));
    }

    public List<T> findIn(String plan) {
        return Pattern.compile("\\b" + mark + "=(\\p{XDigit}+)")
                .matcher(plan)
                .results()
                .map(match -> codec.fromJson(HexFormat.of().parseHex(match.group(1))))
                .toList();
    }
}
