package io.trinokylin.plugin.build;

import io.trino.spi.connector.ConnectorInsertTableHandle;
import io.trino.spi.connector.ConnectorTableLayout;
import io.trino.spi.connector.SchemaTableName;
import io.trinokylin.plugin.base.KylinHandle;
import io.trinokylin.plugin.query.ExprColumn;
import io.trinokylin.store.task.Output;
import io.trinokylin.store.task.Task;
import java.util.List;
import java.util.Optional;

/**
 * The table that a builder inserts into to write cuboids.
 *
 * @param nodes how many may each run a writer
 */
public record OutputHandle(Output output, List<ExprColumn> columns, int nodes)
        implements KylinHandle, ConnectorInsertTableHandle {
    /**
     * Sends equal dimensions of cuboid rows to one writer, so that each combination is written once. Source rows stay
     * where they are read.
     */
    public Optional<ConnectorTableLayout> layout() {
        List<String> dimensions = output.targets().isEmpty()
                ? List.of()
                : output.targets().getFirst().dimensionIds();
        return output.takesStates() && !dimensions.isEmpty()
                ? Optional.of(new ConnectorTableLayout(dimensions))
                : Optional.empty();
    }

    @Override
    public SchemaTableName tableName() {
        return BuildTables.name(Task.OUTPUT);
    }

    @Override
    public String toString() {
        return tableName().toString();
    }
}
