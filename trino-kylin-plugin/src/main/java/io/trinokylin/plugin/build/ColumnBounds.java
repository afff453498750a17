package io.trinokylin.plugin.build;

import com.google.common.collect.Lists;
import io.trino.spi.type.Type;
import io.trinokylin.plugin.vector.Types;
import io.trinokylin.plugin.vector.ValueBounds;
import io.trinokylin.plugin.vector.Vector;
import io.trinokylin.store.model.StoredColumn;
import io.trinokylin.store.segment.Bounds;
import io.trinokylin.store.task.Output;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Collects the {@link Bounds} of a writer's dimensions, and of the columns that its states aggregate. */
final class ColumnBounds {
    private final List<String> arguments;
    private final Map<String, Bounds> bounds = new HashMap<>();

    /** Starts with the bounds of no rows. An insert of states has no arguments. */
    ColumnBounds(Output output, Function<StoredColumn, Type> types) {
        Function<StoredColumn, Vector> empty = types.andThen(
                type -> new Vector(type, type.createBlockBuilder(null, 0).build()));
        List<StoredColumn> aggregated = output.targets().stream()
                .filter(_ -> !output.takesStates())
                .flatMap(Output.Target::arguments)
                .distinct()
                .toList();
        this.arguments = Lists.transform(aggregated, StoredColumn::id);
        aggregated.forEach(column -> addValues(column.id(), empty.apply(column)));
        output.targets().stream()
                .flatMap(target -> target.dimensions().stream())
                .distinct()
                .forEach(dimension -> addDimension(dimension.id(), empty.apply(dimension)));
    }

    void addArguments(JoinedRows rows) {
        arguments.forEach(id -> addValues(id, rows.column(id)));
    }

    /** Sets a dimension's bounds, given all of its values. */
    void addDimension(String id, Vector values) {
        bounds.compute(
                id, (_, _) -> ValueBounds.of(values.type(), values.block()).orElse(null));
        if (Types.isNumber(values.type())) {
            addValues(id, values);
        }
    }

    private void addValues(String id, Vector values) {
        bounds.merge(Bounds.ofValues(id), ValueBounds.ofValues(values), Bounds::span);
    }

    Map<String, Bounds> get() {
        return bounds;
    }
}
