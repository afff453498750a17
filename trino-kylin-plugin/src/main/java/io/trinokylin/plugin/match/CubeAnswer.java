package io.trinokylin.plugin.match;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import io.trinokylin.plugin.expr.Condition;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.query.Aggregation;
import io.trinokylin.plugin.query.DictionaryScan;
import io.trinokylin.plugin.query.Remainder;
import io.trinokylin.plugin.query.SourceShare;
import io.trinokylin.plugin.query.StarQuery;
import io.trinokylin.plugin.read.CubeSplit;
import io.trinokylin.plugin.read.Reading;
import io.trinokylin.plugin.read.Rollup;
import io.trinokylin.store.db.SavedCube;
import io.trinokylin.store.log.LoggedQuery;
import io.trinokylin.store.segment.DataFile;
import io.trinokylin.store.segment.StoredTable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * A cube's answer to an aggregation. It is pinned: whatever is published later, the query reads these files.
 *
 * @param buckets says which time buckets it reads, if it relies on them
 * @param remainder the rows that it leaves to the engine to read from the source
 * @param share counts those, and any that the roll-up has already taken from the source
 * @param dictionaries those that number the values in the bitmaps that it returns
 */
public record CubeAnswer(
        StarQuery query,
        Aggregation aggregation,
        SavedCube cube,
        Rollup rollup,
        List<Choice> choices,
        List<String> buckets,
        List<Remainder> remainder,
        SourceShare share,
        List<DictionaryScan> dictionaries) {
    private static final int LISTED = 4;

    public double rowsRead() {
        return choices.stream().mapToDouble(Choice::rowsRead).sum();
    }

    public int remainderFiles() {
        return remainder.stream()
                .mapToInt(scan -> scan.files().versions().size())
                .sum();
    }

    public double estimatedGroups() {
        return aggregation.keys().isEmpty() ? 1 : rowsRead();
    }

    /** Returns the files to read, together where they are read the same way. */
    public List<CubeSplit.Part> parts() {
        Map<Reading, List<DataFile>> files = new LinkedHashMap<>();
        choices.forEach(choice -> files.computeIfAbsent(choice.reading(), _ -> new ArrayList<>())
                .addAll(choice.cuboid().files()));
        return files.entrySet().stream()
                .map(entry -> new CubeSplit.Part(entry.getKey(), entry.getValue()))
                .toList();
    }

    /** Returns the cuboids' files, and those of the snapshots that are joined to them. */
    public List<DataFile> files() {
        return choices.stream()
                .flatMap(choice -> Stream.concat(
                        choice.cuboid().files().stream(),
                        choice.reading().lookups().stream().flatMap(join -> join.files().stream())))
                .distinct()
                .toList();
    }

    /**
     * Returns the columns of each source table that the answer stands for. A query's event names only the fact table as
     * the input.
     */
    public Map<String, Object> lineage() {
        Map<String, Set<String>> columns = new TreeMap<>();
        query.sources().forEach(source -> columns.put(source.table().toString(), new TreeSet<>()));
        Stream.concat(query.conditions().map(Condition::expression), aggregation.expressions())
                .flatMap(Expr::fields)
                .forEach(field -> requireNonNull(columns.get(
                                query.sources().get(field.table()).table().toString()))
                        .add(field.name()));
        return Map.of("cube", cube.name(), "columns", columns);
    }

    /** Returns the text that EXPLAIN shows. */
    public String describe() {
        return describeCuboids() + " segments="
                + abbreviate(Lists.transform(choices, choice -> choice.segment().name()))
                + buckets.stream().map(text -> " buckets=" + text).collect(joining())
                + (share.source() > 0 ? " source=" + share : "");
    }

    public String describeCuboids() {
        return "cube=" + cube.name() + " cuboid="
                + abbreviate(choices.stream()
                        .map(choice -> choice.cuboid().dimensions())
                        .distinct()
                        .map(ids -> cube.cube().dimensionNames(ids).toString())
                        .toList());
    }

    public Stream<LoggedQuery.Read> cuboidsRead() {
        return choices.stream()
                .map(choice -> new StoredTable(
                        choice.cuboid().dimensions(), choice.cuboid().states(), List.of()))
                .distinct()
                .map(table ->
                        new LoggedQuery.Read(cube.id(), cube.cuboidOf(table).id()));
    }

    private static String abbreviate(List<String> items) {
        if (items.isEmpty()) {
            return "none";
        }
        return items.size() <= LISTED
                ? String.join(", ", items)
                : "%s, %d more, %s".formatted(items.getFirst(), items.size() - 2, items.getLast());
    }
}
