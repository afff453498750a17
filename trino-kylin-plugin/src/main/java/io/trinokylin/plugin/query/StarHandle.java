package io.trinokylin.plugin.query;

import static java.util.stream.Collectors.joining;

import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.SchemaTableName;
import io.trinokylin.plugin.KylinHandle;
import io.trinokylin.plugin.alone.RawScan;
import io.trinokylin.plugin.source.HiveTables;
import io.trinokylin.store.model.TableName;
import java.util.List;
import java.util.Optional;

/**
 * Pushdowns that have been accepted in the hope of an aggregation that a cube answers.
 *
 * @param raw how to produce the rows if none comes; absent during the add-on's offer, whose handles are never scanned
 */
public record StarHandle(StarQuery query, List<ColumnHandle> columns, Optional<RawScan> raw) implements KylinHandle {
    @Override
    public SchemaTableName tableName() {
        TableName first = query.sources().getFirst().table();
        return HiveTables.name(first);
    }

    public StarHandle withRaw(RawScan scan) {
        return new StarHandle(query, columns, Optional.of(scan));
    }

    @Override
    public String toString() {
        return raw.map(scan -> scan.table().toString()).orElse(tableName().toString())
                + query.sources().stream()
                        .skip(1)
                        .map(source -> " join " + source.table())
                        .collect(joining())
                + (query.where().isEmpty() ? "" : " where " + query.where());
    }
}
