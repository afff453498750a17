package io.trinokylin.store.model;

import io.trinokylin.store.time.TimeAxis;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** A fact table, its lookups and its cubes. A join comes after the one that it hangs from. */
public record Model(
        String name,
        String description,
        String factAlias,
        TableName fact,
        List<Join> joins,
        List<NamedFormula> computedColumns,
        Optional<TimeAxis> time,
        List<Cube> cubes) {
    public Optional<Cube> cube(String cubeName) {
        return cubes.stream().filter(cube -> cube.name().equals(cubeName)).findFirst();
    }

    public Join join(String alias) {
        return joins.stream()
                .filter(join -> join.alias().equals(alias))
                .findFirst()
                .orElseThrow();
    }

    /** Returns whether a row belongs to the same segment under both models, so that built segments can be kept. */
    public boolean cutsSameRows(Model other) {
        return fact.equals(other.fact)
                && time.map(TimeAxis::withoutStart).equals(other.time.map(TimeAxis::withoutStart));
    }

    /** Returns the columns of one table that the cube depends on. A lookup's key comes first. */
    public List<Column> columns(Cube cube, String alias) {
        return Stream.of(
                        joins.stream().flatMap(join -> join.primaryKey().stream()),
                        joins.stream().flatMap(join -> join.foreignKey().stream()),
                        time.stream().flatMap(axis -> axis.columns().stream()),
                        cube.formulas().stream().flatMap(formula -> formula.columns().stream()),
                        cube.derived().stream())
                .flatMap(Function.identity())
                .filter(column -> column.alias().equals(alias))
                .distinct()
                .toList();
    }

    /** Returns the dimension columns of a cuboid's files: its own, then one per join. */
    public List<StoredColumn> storedDimensions(Cube cube, Cuboid cuboid) {
        return Stream.concat(
                        cuboid.dimensions().stream()
                                .map(id -> cube.dimension(id)
                                        .orElseThrow()
                                        .formula()
                                        .stored()),
                        joins.stream().map(Join::matched))
                .toList();
    }
}
