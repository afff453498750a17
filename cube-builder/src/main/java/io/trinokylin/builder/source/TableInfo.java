package io.trinokylin.builder.source;

import io.trinokylin.store.model.Column;
import io.trinokylin.store.model.TableName;
import io.trinokylin.store.segment.Layout;
import java.util.List;
import java.util.Map;

/**
 * A Hive table.
 *
 * @param types each column's type, in the table's order
 */
public record TableInfo(TableName name, Map<String, String> types, Layout layout) {
    public List<Column> columns(String alias, String origin) {
        return types.entrySet().stream()
                .map(column -> new Column(alias, column.getKey(), column.getValue(), origin))
                .toList();
    }

    public List<String> partitionKeys() {
        return types.keySet().stream().filter(this::isPartitionKey).toList();
    }

    public boolean isPartitionKey(String column) {
        return layout.columns().getOrDefault(column, "").startsWith(Layout.KEY);
    }
}
