package io.trinokylin.builder.kylin;

import static java.util.Locale.ENGLISH;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.ImmutableList;
import io.trinokylin.builder.TextFiles;
import io.trinokylin.store.BadInputException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Reads Kylin's JSON, in which any list may be null or absent, and names ignore letter case. */
final class Json {
    private static final int MAX_MEBIBYTES = 64;
    private static final ObjectMapper MAPPER =
            new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private Json() {}

    static JsonNode read(Path file) {
        try {
            // Kylin's sample templates have bare placeholders where numbers go.
            JsonNode root = MAPPER.readTree(
                    TextFiles.read(file, MAX_MEBIBYTES).replaceAll("(\"\\s*:\\s*)%default_\\w+%", "$1 0"));
            if (!root.isObject()) {
                throw new BadInputException("It holds no JSON object");
            }
            return root;
        } catch (com.fasterxml.jackson.core.JsonProcessingException e) {
            throw new BadInputException("Not valid JSON%s: %s"
                    .formatted(
                            e.getLocation() == null
                                    ? ""
                                    : " at line " + e.getLocation().getLineNr(),
                            e.getOriginalMessage()));
        }
    }

    static List<JsonNode> list(JsonNode node) {
        return node.isArray() ? ImmutableList.copyOf(node) : List.of();
    }

    static Optional<String> text(JsonNode node) {
        return Optional.of(node)
                .filter(value -> value.isValueNode() && !value.isNull())
                .map(value -> value.asText().strip())
                .filter(text -> !text.isEmpty());
    }

    static Optional<String> name(JsonNode node) {
        return text(node).map(text -> text.toLowerCase(ENGLISH));
    }

    static List<String> names(JsonNode node) {
        return list(node).stream().flatMap(item -> name(item).stream()).toList();
    }

    static String required(JsonNode parent, String key) {
        return name(parent.path(key)).orElseThrow(() -> new BadInputException("'%s' is missing".formatted(key)));
    }
}
