package io.trinokylin.builder.source;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import io.trinokylin.builder.trino.Trino;
import io.trinokylin.store.model.Column;
import io.trinokylin.store.model.Join;
import io.trinokylin.store.model.ModelExpression;
import io.trinokylin.store.task.Task;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the keys for which a fact row would match two rows of a lookup. */
public final class DuplicateKeys {
    private DuplicateKeys() {}

    /** Describes the first such key of the lookup table itself. */
    public static Optional<String> find(Trino trino, Task task, Join join) {
        List<Column> columns = join.columns()
                .filter(column -> column.alias().equals(join.alias()))
                .distinct()
                .toList();
        return find(trino, task, join, "(SELECT 1 AS n, * FROM %s)".formatted(join.select(columns)));
    }

    /**
     * Describes the first such key of a relation that has the lookup's columns, and in {@code n} how often each row
     * occurs.
     */
    public static Optional<String> find(Trino trino, Task task, Join join, String relation) {
        List<ModelExpression> columns = join.primaryKey().stream().distinct().toList();
        String key = columns.stream().map(ModelExpression::sql).collect(joining(", "));
        String known = columns.stream()
                .map(column -> "(%s) IS NOT NULL".formatted(column.sql()))
                .collect(joining(" AND "));
        String clashes = join.period()
                .map(period -> overlaps(period, key, known, relation))
                .orElseGet(() -> "SELECT sum(n), %1$s FROM %3$s WHERE %2$s GROUP BY %1$s HAVING sum(n) > 1"
                        .formatted(key, known, relation));
        return trino
                .query(
                        task,
                        clashes
                                + IntStream.range(0, columns.size())
                                        .mapToObj(index -> Integer.toString(index + 2))
                                        .collect(joining(", ", " ORDER BY ", " LIMIT 1")))
                .rows()
                .stream()
                .findFirst()
                .map(row ->
                        "Lookup %s has a duplicate key: %s rows have %s%s. Remove the duplicates or, if fact rows should count once for each, give the join the line 'relation: to_many'"
                                .formatted(
                                        join.table(),
                                        row.getFirst(),
                                        Streams.zip(
                                                        columns.stream(),
                                                        row.stream().skip(1),
                                                        (column, value) ->
                                                                column.asColumn()
                                                                                .map(Column::name)
                                                                                .orElse(column.sql()) + " = " + value)
                                                .collect(joining(", ")),
                                        join.period().isPresent() ? " and periods that overlap" : ""));
    }

    /** In order of their starts, periods overlap only if two neighbours do. */
    private static String overlaps(Join.Period period, String key, String known, String relation) {
        String start = period.start().expression().sql();
        String end = period.end().expression().sql();
        String before = period.start().included() && period.end().included() ? "<=" : "<";
        String limited = Stream.of(period.start(), period.end())
                .filter(limit -> !limit.open())
                .map(limit ->
                        " AND (%s) IS NOT NULL".formatted(limit.expression().sql()))
                .collect(joining());
        return """
            SELECT greatest(n, 2), %1$s FROM (
                SELECT *, row_number() OVER periods AS place, lag(%4$s) OVER periods AS previous
                FROM %6$s WHERE %2$s AND coalesce((%3$s) %5$s (%4$s), true)
                WINDOW periods AS (PARTITION BY %1$s ORDER BY %3$s NULLS FIRST))
            WHERE n > 1 OR (place > 1 AND coalesce((%3$s) %5$s previous, true))""".formatted(key, known + limited, start, end, before, relation);
    }
}
