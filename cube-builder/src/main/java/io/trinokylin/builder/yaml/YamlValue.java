package io.trinokylin.builder.yaml;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.trinokylin.builder.TextFiles;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.Suggestions;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * A place in a YAML document. Asking for the wrong shape records a problem and gives an empty answer, so that reading
 * can go on. Scalars are plain text, and keys ignore letter case.
 */
public final class YamlValue {
    public static final int MAX_BYTES = 1 << 20;
    private static final int MAX_DEPTH = 16;
    private static final int MAX_VALUES = 200_000;

    private final String label;
    private final int line;
    private final @Nullable Node node;
    private final Problems problems;

    private YamlValue(String label, int line, @Nullable Node node, Problems problems) {
        this.label = label;
        this.line = line;
        this.node = node == null || node.getTag().equals(Tag.NULL) ? null : node;
        this.problems = problems;
    }

    public static String read(Path file) {
        return TextFiles.read(file, MAX_BYTES >> 20);
    }

    public static YamlValue parse(String text, Problems problems) {
        LoaderOptions options = new LoaderOptions();
        options.setNestingDepthLimit(MAX_DEPTH);
        options.setCodePointLimit(MAX_BYTES);
        try {
            Node root = new Yaml(options).compose(new StringReader(text));
            countValues(root, 0, new AtomicInteger());
            return new YamlValue("the file", 1, root, problems);
        } catch (MarkedYAMLException e) {
            problems.add(
                    e.getProblemMark() == null ? 1 : e.getProblemMark().getLine() + 1,
                    "Not valid YAML: " + e.getProblem()
                            + ". Indent with spaces, and put quotes around a value that holds ': ' or ' #' or starts with punctuation");
        } catch (YAMLException e) {
            problems.add(1, "Not valid YAML: " + e.getMessage());
        }
        throw problems.failure();
    }

    /** Aliases let a small file stand for a huge or endless document. */
    private static void countValues(@Nullable Node node, int depth, AtomicInteger count) {
        if (count.incrementAndGet() > MAX_VALUES || depth > MAX_DEPTH) {
            throw new YAMLException(
                    "its aliases expand to more than " + MAX_VALUES + " values or " + MAX_DEPTH + " levels");
        }
        if (node instanceof SequenceNode sequence) {
            sequence.getValue().forEach(item -> countValues(item, depth + 1, count));
        } else if (node instanceof MappingNode mapping) {
            mapping.getValue().forEach(entry -> countValues(entry.getValueNode(), depth + 1, count));
        }
    }

    public boolean present() {
        return node != null;
    }

    public boolean mapping() {
        return node instanceof MappingNode;
    }

    public boolean list() {
        return node instanceof SequenceNode;
    }

    public void problem(String message) {
        problems.add(line, message);
    }

    /** Runs a check of this value, and turns its complaint into a problem on this line. */
    public <T> Optional<T> attempt(Supplier<T> check) {
        try {
            return Optional.of(check.get());
        } catch (BadInputException e) {
            problem(requireNonNull(e.getMessage()));
            return Optional.empty();
        }
    }

    /** Records a problem if the value is absent. */
    public YamlValue required(String example) {
        if (node == null) {
            problem("'%s' is missing. Add a line like: %s: %s".formatted(label, label, example));
        }
        return this;
    }

    public Optional<String> text() {
        if (node instanceof ScalarNode scalar) {
            return Optional.of(scalar.getValue().strip());
        }
        if (node != null) {
            problem("Expected a single value for %s, not a list or keys".formatted(label));
        }
        return Optional.empty();
    }

    public <T> Optional<T> as(Function<String, T> parser) {
        return text().flatMap(text -> attempt(() -> parser.apply(text)));
    }

    public <T> Optional<T> choice(Map<String, T> choices) {
        return as(text -> Optional.ofNullable(choices.get(text.toLowerCase(ENGLISH)))
                .orElseThrow(() -> new BadInputException("'%s' is not valid for %s. %s"
                        .formatted(
                                text,
                                label,
                                Suggestions.suggest(text.toLowerCase(ENGLISH), new TreeSet<>(choices.keySet()))))));
    }

    public boolean flag(boolean whenAbsent) {
        return choice(Map.of("true", true, "yes", true, "on", true, "false", false, "no", false, "off", false))
                .orElse(whenAbsent);
    }

    /** Returns a list's items. A single value counts as a list of one. */
    public List<YamlValue> items() {
        if (node instanceof SequenceNode sequence) {
            return sequence.getValue().stream()
                    .map(item -> new YamlValue("an item of " + label, lineOf(item), item, problems))
                    .filter(YamlValue::present)
                    .toList();
        }
        return node == null ? List.of() : List.of(this);
    }

    /** Returns a mapping's values by their keys in lower case. */
    public Map<String, YamlValue> entries() {
        Map<String, YamlValue> entries = new LinkedHashMap<>();
        if (node instanceof MappingNode mapping) {
            for (NodeTuple entry : mapping.getValue()) {
                YamlValue key =
                        new YamlValue("a key of " + label, lineOf(entry.getKeyNode()), entry.getKeyNode(), problems);
                String name = key.text().orElse("").toLowerCase(ENGLISH);
                YamlValue first =
                        entries.putIfAbsent(name, new YamlValue(name, key.line, entry.getValueNode(), problems));
                if (first != null) {
                    key.problem("'%s' is already on line %d. Keep one of them".formatted(name, first.line));
                }
            }
        } else if (node != null) {
            problem("Expected 'key: value' lines for " + label);
        }
        return entries;
    }

    /** Returns a mapping as maps, lists and text, for {@link YamlWriter}. */
    public Map<String, Object> plainEntries() {
        return new LinkedHashMap<>(
                Maps.transformValues(Maps.filterValues(entries(), YamlValue::present), YamlValue::plain));
    }

    private Object plain() {
        if (mapping()) {
            return plainEntries();
        }
        return list() ? items().stream().map(YamlValue::plain).toList() : text().orElse("");
    }

    /**
     * Returns a look-up of a mapping's values, in which a missing key gives an absent value. Other keys are problems.
     */
    public Function<String, YamlValue> fields(String... keys) {
        Map<String, YamlValue> entries = entries();
        List<String> known = List.of(keys);
        entries.forEach((key, value) -> {
            if (!known.contains(key)) {
                value.problem("Unknown key '%s'. %s".formatted(key, Suggestions.suggest(key, known)));
            }
        });
        return key -> {
            checkArgument(known.contains(key), "Undeclared key %s", key);
            return entries.getOrDefault(key, new YamlValue(key, line, null, problems));
        };
    }

    private static int lineOf(Node node) {
        return node.getStartMark().getLine() + 1;
    }
}
