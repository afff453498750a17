package io.trinokylin.plugin.read;

import io.trino.spi.type.Type;
import io.trinokylin.plugin.base.KylinColumn;
import io.trinokylin.plugin.query.Aggregation;
import java.util.ArrayList;
import java.util.List;

/** A column of an aggregation's result, by its position. */
public record OutputColumn(int index, String name, Type type) implements KylinColumn {
    public static List<OutputColumn> of(Aggregation aggregation) {
        List<OutputColumn> columns = new ArrayList<>();
        aggregation.keys().forEach(key -> columns.add(new OutputColumn(columns.size(), key.toString(), key.type())));
        aggregation
                .aggregates()
                .forEach(call -> columns.add(new OutputColumn(columns.size(), call.toString(), call.type())));
        return columns;
    }

    @Override
    public String toString() {
        return name;
    }
}
