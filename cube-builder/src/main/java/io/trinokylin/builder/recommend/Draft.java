package io.trinokylin.builder.recommend;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import io.trinokylin.builder.model.Names;
import io.trinokylin.builder.source.TableInfo;
import io.trinokylin.store.log.QueryRequirements;
import io.trinokylin.store.model.Column;
import io.trinokylin.store.model.Join;
import io.trinokylin.store.model.Model;
import io.trinokylin.store.model.ModelExpression;
import io.trinokylin.store.model.TableName;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A model file that is being written for some stars of one fact table: its tables, and how its SQL names their columns.
 */
final class Draft {
    private final Map<String, Object> base;

    private final Map<Link, String> aliases = new LinkedHashMap<>();
    private final Set<Link> existing = new HashSet<>();
    private final Multiset<String> columnNames = HashMultiset.create();
    private final Set<Link> outer = new HashSet<>();
    private final Predicate<TableName> oversized;

    /**
     * Starts a draft.
     *
     * @param base the keys that the file starts from
     * @param model what those keys are, if they are a saved model's
     * @param oversized whether a lookup is too large for a snapshot
     */
    Draft(
            Map<String, Object> base,
            Optional<Model> model,
            TableName fact,
            List<Star> stars,
            Function<TableName, TableInfo> tables,
            Predicate<TableName> oversized) {
        this.base = base;

        this.oversized = oversized;
        Map<String, Link> byAlias = new HashMap<>();
        byAlias.put(model.map(Model::factAlias).orElse(Names.plainFrom(fact.name())), Link.fact(fact));
        for (Join join : model.map(Model::joins).orElse(List.of())) {
            byAlias.put(
                    join.alias(),
                    new Link(
                            join.table(),
                            Optional.ofNullable(byAlias.get(join.foreignKey()
                                    .getFirst()
                                    .columns()
                                    .getFirst()
                                    .alias())),
                            join.keys().stream()
                                    .collect(toMap(
                                            key -> nameOf(key.primary()),
                                            key -> nameOf(key.foreign()),
                                            (first, _) -> first))));
        }
        byAlias.forEach((alias, link) -> aliases.put(link, alias));
        existing.addAll(byAlias.values());
        for (Star star : stars) {
            star.links().forEach((table, link) -> {
                aliases.computeIfAbsent(
                        link, _ -> Names.unused(Names.plainFrom(link.table().name()), aliases::containsValue));
                if (star.requirements().tables().get(table).outer()) {
                    outer.add(link);
                }
            });
        }
        aliases.keySet()
                .forEach(link ->
                        columnNames.addAll(tables.apply(link.table()).types().keySet()));
    }

    /** Returns a column's SQL, which has its table's alias only where that is needed. */
    String column(Link link, String name) {
        return (columnNames.count(name) > 1 ? Names.sql(requireNonNull(aliases.get(link))) + "." : "")
                + Names.sql(name);
    }

    /** Puts columns in place of the placeholders of a demand's SQL. */
    String sql(Star star, String template, List<QueryRequirements.Ref> columns) {
        Map<String, QueryRequirements.Ref> byPlaceholder =
                Maps.uniqueIndex(columns, QueryRequirements.Ref::placeholder);
        return Pattern.compile("'[^']*'|(?:\"[^\"]*\")+")
                .matcher(template)
                .replaceAll(match -> Matcher.quoteReplacement(Optional.ofNullable(byPlaceholder.get(match.group()))
                        .map(ref -> column(star.link(ref), ref.column()))
                        .orElse(match.group())));
    }

    /** Returns the file with these cubes, and with the joins that some stars need. */
    Map<String, Object> file(Collection<Star> stars, List<?> cubes) {
        Set<Link> needed = stars.stream()
                .flatMap(star -> star.links().values().stream())
                .flatMap(Link::path)
                .collect(toSet());
        Map<String, Object> file = new LinkedHashMap<>(base);
        file.remove("cubes");
        file.put(
                "joins",
                Stream.concat(
                                CubeEdit.list(base.get("joins")).stream(),
                                aliases.keySet().stream()
                                        .filter(link -> needed.contains(link) && !existing.contains(link))
                                        .map(this::join))
                        .toList());
        file.put("cubes", cubes);
        return file;
    }

    private Map<String, Object> join(Link link) {
        String alias = requireNonNull(aliases.get(link));
        Map<String, Object> join = new LinkedHashMap<>();
        join.put("table", Names.spell(link.table()));
        join.put("alias", alias.equals(link.table().name()) ? "" : alias);
        join.put("type", outer.contains(link) ? "left" : "inner");
        join.put(
                "condition",
                link.keys().entrySet().stream()
                        .map(key -> column(link.parent().orElseThrow(), key.getValue()) + " = "
                                + column(link, key.getKey()))
                        .collect(joining(" AND ")));
        join.put("snapshot", oversized.test(link.table()) ? "false" : "");
        return join;
    }

    private static String nameOf(ModelExpression key) {
        return key.asColumn().map(Column::name).orElse(key.sql());
    }
}
