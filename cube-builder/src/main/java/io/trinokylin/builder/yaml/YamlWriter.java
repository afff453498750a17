package io.trinokylin.builder.yaml;

import java.io.StringWriter;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeId;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.resolver.Resolver;

/** Writes maps, lists and single values as people would type them. Empty maps, lists and texts are left out. */
public final class YamlWriter {
    private static final Resolver RESOLVER = new Resolver();

    private YamlWriter() {}

    /** Returns the document, after some lines of comment. */
    public static String write(List<String> comments, Map<String, Object> document) {
        DumperOptions options = new DumperOptions();
        options.setWidth(120);
        options.setIndicatorIndent(2);
        options.setIndentWithIndicator(true);
        StringWriter text = new StringWriter();
        comments.forEach(comment ->
                text.append("# ").append(comment.replaceAll("[\\p{C}\\v]", " ")).append('\n'));
        new Yaml(options).serialize(node(document), text);
        return text.toString();
    }

    private static Node node(Object value) {
        return switch (value) {
            case Map<?, ?> map ->
                new MappingNode(
                        Tag.MAP,
                        map.entrySet().stream()
                                .filter(entry -> !isEmpty(entry.getValue()))
                                .map(entry -> new NodeTuple(node(entry.getKey()), node(entry.getValue())))
                                .toList(),
                        DumperOptions.FlowStyle.BLOCK);
            case Collection<?> items -> {
                List<Node> nodes = items.stream().map(YamlWriter::node).toList();
                yield new SequenceNode(
                        Tag.SEQ,
                        nodes,
                        nodes.stream().allMatch(ScalarNode.class::isInstance)
                                ? DumperOptions.FlowStyle.FLOW
                                : DumperOptions.FlowStyle.BLOCK);
            }
            default -> {
                Tag tag = RESOLVER.resolve(NodeId.scalar, value.toString(), true);
                yield new ScalarNode(
                        Set.of(Tag.BOOL, Tag.INT, Tag.TIMESTAMP).contains(tag) ? tag : Tag.STR,
                        value.toString(),
                        null,
                        null,
                        DumperOptions.ScalarStyle.PLAIN);
            }
        };
    }

    private static boolean isEmpty(Object value) {
        return value.equals("")
                || (value instanceof Collection<?> items && items.isEmpty())
                || (value instanceof Map<?, ?> map && map.isEmpty());
    }
}
