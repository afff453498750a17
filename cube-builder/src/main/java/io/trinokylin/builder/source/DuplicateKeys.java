package io.trinokylin.builder.source;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import io.trinokylin.builder.trino.Trino;
import io.trinokylin.store.model.Column;
import io.trinokylin.store.model.Join;
import io.trinokylin.store.task.Task;
import java.util.List;
import java.util.Optional;

/** Finds the keys for which a fact row would match two rows of a lookup. */
public final class DuplicateKeys {
    private DuplicateKeys() {}

    /** Describes the first such key of the lookup table itself. */
    public static Optional<String> find(Trino trino, Task task, Join join) {
        List<Column> columns = join.columns()
                .filter(column -> column.alias().equals(join.alias()))
                .distinct()
                .toList();
        return find(
                trino,
                task,
                join,
                "(SELECT 1 AS n, %s FROM %s)"
                        .formatted(
                                Column.aliases(columns, Column::name),
                                join.table().sql()));
    }

    /**
     * Describes the first such key of a relation that has the lookup's columns, and in {@code n} how often each row
     * occurs.
     */
    public static Optional<String> find(Trino trino, Task task, Join join, String relation) {
        List<Column> columns = join.primaryKey().stream().distinct().toList();
        String key = columns.stream().map(Column::sql).collect(joining(", "));
        String known =
                columns.stream().map(column -> column.sql() + " IS NOT NULL").collect(joining(" AND "));
        // In order of their starts, periods overlap only if two neighbours do.
        String clashes = join.period()
                .map(period ->
                        "SELECT greatest(n, 2), %1$s FROM (SELECT *, lag(%4$s) OVER (PARTITION BY %1$s ORDER BY %3$s) AS previous FROM %5$s WHERE %2$s AND %3$s < %4$s) WHERE n > 1 OR %3$s < previous"
                                .formatted(
                                        key,
                                        known,
                                        period.start().sql(),
                                        period.end().sql(),
                                        relation))
                .orElseGet(() -> "SELECT sum(n), %1$s FROM %3$s WHERE %2$s GROUP BY %1$s HAVING sum(n) > 1"
                        .formatted(key, known, relation));
        return trino.query(task, clashes + " ORDER BY " + key + " LIMIT 1").rows().stream()
                .findFirst()
                .map(row ->
                        "Lookup %s has a duplicate key: %s rows have %s%s. Remove the duplicates or, if fact rows should count once for each, give the join the line 'relation: to_many'"
                                .formatted(
                                        join.table(),
                                        row.getFirst(),
                                        Streams.zip(
                                                        columns.stream(),
                                                        row.stream().skip(1),
                                                        (column, value) -> column.name() + " = " + value)
                                                .collect(joining(", ")),
                                        join.period().isPresent() ? " and periods that overlap" : ""));
    }
}
