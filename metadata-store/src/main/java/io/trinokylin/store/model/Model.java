package io.trinokylin.store.model;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.trinokylin.store.time.TimeRange;
import java.time.LocalDateTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A fact table, its lookups and its cubes. A join comes after the one that it hangs from.
 *
 * @param views those that the file names. The model holds the tables, expressions and filters that they stand for
 */
public record Model(
        String name,
        String description,
        String factAlias,
        TableName fact,
        List<Join> joins,
        List<NamedExpression> computedColumns,
        Optional<RowFilter> filter,
        Optional<TimeAxis> time,
        List<View> views,
        List<Cube> cubes) {
    /** A view, with the SQL that it had when the model was read. */
    public record View(TableName name, String sql) {}

    public Optional<Cube> cube(String cubeName) {
        return cubes.stream().filter(cube -> cube.name().equals(cubeName)).findFirst();
    }

    public Join join(String alias) {
        return joins.stream()
                .filter(join -> join.alias().equals(alias))
                .findFirst()
                .orElseThrow();
    }

    /** Returns the fact table and the lookups, in their order. */
    public Map<String, TableName> tablesByAlias() {
        Map<String, TableName> tables = new LinkedHashMap<>(Map.of(factAlias, fact));
        joins.forEach(join -> tables.put(join.alias(), join.table()));
        return tables;
    }

    /** Returns the tables and the views that the model reads. */
    public Stream<TableName> tables() {
        return Stream.concat(tablesByAlias().values().stream(), views.stream().map(View::name));
    }

    /** Reads a time that a user typed for the partition column. */
    public LocalDateTime parseTime(String text) {
        return time.map(axis -> axis.parse(text)).orElseGet(() -> TimeRange.parse(text));
    }

    public List<Join> joins(Predicate<Join> test) {
        return joins.stream().filter(test).toList();
    }

    /** Returns whether a segment stands for the same rows under both models, so that built segments can be kept. */
    public boolean cutsSameRows(Model other) {
        return rows().equals(other.rows());
    }

    private List<Object> rows() {
        return List.of(
                fact,
                time.map(TimeAxis::withoutStart),
                filter.map(rows -> List.of(Set.copyOf(rows.restrictions()), Set.copyOf(rows.columns()))),
                Set.copyOf(Lists.transform(joins(join -> join.strategy() == Join.Strategy.TO_MANY), Join::id)));
    }

    /** Returns the columns of one table that any cube depends on. */
    public List<Column> columns(String alias) {
        return cubes.stream()
                .flatMap(cube -> columns(cube, alias).stream())
                .distinct()
                .toList();
    }

    /** Returns the columns of one table that the cube depends on. */
    public List<Column> columns(Cube cube, String alias) {
        return Streams.concat(precomputedColumns(cube), cube.derived().stream())
                .filter(column -> column.alias().equals(alias))
                .distinct()
                .toList();
    }

    /** Returns the columns that decide what the cuboids hold. Derived columns do not. */
    public Stream<Column> precomputedColumns(Cube cube) {
        return Streams.concat(
                joins.stream().flatMap(Join::columns),
                time.stream().flatMap(axis -> axis.columns().stream()),
                filter.stream().flatMap(rows -> rows.columns().stream()),
                cube.expressions().stream().flatMap(expression -> expression.columns().stream()));
    }

    /** Returns the dimension columns of a cuboid's files: its own, then one per join that the build makes. */
    public List<StoredColumn> storedDimensions(Cube cube, Cuboid cuboid) {
        return Stream.concat(
                        cuboid.dimensions().stream()
                                .map(id -> cube.dimension(id)
                                        .orElseThrow()
                                        .expression()
                                        .stored()),
                        joins(Join::precomputed).stream().map(Join::matched))
                .toList();
    }
}
