package io.trinokylin.builder.job;

import io.trinokylin.builder.FailedException;
import io.trinokylin.builder.trino.Trino;
import io.trinokylin.store.Sql;
import io.trinokylin.store.model.Cube;
import io.trinokylin.store.model.NamedExpression;
import io.trinokylin.store.segment.DataFile;
import io.trinokylin.store.segment.Segment;
import io.trinokylin.store.task.Task;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Checks that each extended column depends on its host, in all of a cube's segments together. */
final class ExtendedColumns {
    private ExtendedColumns() {}

    static void check(Trino trino, Cube cube, List<Segment> segments) {
        cube.extended().forEach((id, hostId) -> {
            NamedExpression column = cube.dimension(id).orElseThrow();
            NamedExpression host = cube.dimension(hostId).orElseThrow();
            List<DataFile> files = segments.stream()
                    .flatMap(segment -> segment.smallest(List.of(hostId, id), List.of()).stream())
                    .flatMap(table -> table.files().stream())
                    .toList();
            Task task = Task.NOTHING.reading(Map.of(
                    "pairs",
                    new Task.Input(
                            List.of(
                                    host.expression().stored(),
                                    column.expression().stored()),
                            List.of(),
                            files)));
            String sql =
                    "SELECT %1$s, count(*) FROM (SELECT DISTINCT * FROM %2$s) WHERE %1$s IS NOT NULL GROUP BY 1 HAVING count(*) > 1 LIMIT 1"
                            .formatted(Sql.identifier(hostId), Task.table("pairs"));
            for (List<@Nullable Object> row : trino.query(task, sql).rows()) {
                throw new FailedException(
                        "Extended column %1$s does not depend on %2$s: it has %4$s values where %2$s = %3$s. Make it a dimension"
                                .formatted(column.name(), host.name(), row.get(0), row.get(1)));
            }
        });
    }
}
