package io.trinokylin.builder.recommend;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import io.trinokylin.builder.model.Names;
import io.trinokylin.builder.source.SourceCatalog;
import io.trinokylin.builder.source.TableInfo;
import io.trinokylin.store.Sql;
import io.trinokylin.store.log.QueryRequirements;
import io.trinokylin.store.model.TimeAxis;
import io.trinokylin.store.time.TimeFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The keys of a new model that do not depend on its joins or cuboids. */
final class NewModel {
    private NewModel() {}

    static Map<String, Object> keys(String name, TableInfo fact, List<Star> stars, SourceCatalog catalog) {
        Map<String, Object> keys = new LinkedHashMap<>();
        String alias = Names.plainFrom(fact.name().name());
        keys.put("model", name);
        keys.put("fact", Names.spell(fact.name()));
        keys.put("alias", alias.equals(fact.name().name()) ? "" : alias);
        keys.put("joins", List.of());
        keys.put("partition", partition(fact, stars, catalog));
        return keys;
    }

    /**
     * Takes Hive's first partition column that holds time or, failing that, a date that the workload filters on by
     * range.
     */
    private static Map<String, String> partition(TableInfo fact, List<Star> stars, SourceCatalog catalog) {
        Stream<String> filtered = stars.stream()
                .flatMap(star -> star.uses().stream()
                        .filter(use -> use.role() == QueryRequirements.Usage.RANGE
                                && star.link(use.column()).parent().isEmpty()))
                .map(use -> use.column().column());
        for (String column : Stream.concat(fact.partitionKeys().stream(), filtered)
                .distinct()
                .toList()) {
            String type = requireNonNull(fact.types().get(column));
            if (TimeAxis.isTemporal(type)) {
                return Map.of("column", column);
            }
            if (fact.isPartitionKey(column) && (TimeAxis.isInteger(type) || TimeAxis.isText(type))) {
                List<TimeFormat> formats =
                        TimeFormat.detect(catalog.sample(fact.name(), Sql.identifier(column), true)).stream()
                                .filter(format -> format.fits(type))
                                .toList();
                if (!formats.isEmpty()) {
                    return ImmutableMap.of(
                            "column", column, "format", formats.getFirst().pattern());
                }
            }
        }
        return Map.of();
    }

    /** A cuboid must have a dimension, even if its queries only ask for totals. This is one with few values. */
    static String spareDimension(Draft draft, TableInfo fact) {
        Link link = Link.fact(fact.name());
        return fact.partitionKeys().stream()
                .findFirst()
                .map(key -> draft.column(link, key))
                .orElseGet(() ->
                        draft.column(link, fact.types().keySet().iterator().next()) + " IS NULL");
    }
}
