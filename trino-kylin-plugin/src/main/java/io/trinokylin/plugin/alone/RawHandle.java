package io.trinokylin.plugin.alone;

import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.SchemaTableName;
import io.trinokylin.plugin.base.KylinHandle;
import io.trinokylin.plugin.base.ScanWrapper;
import io.trinokylin.plugin.expr.Condition;
import io.trinokylin.plugin.query.StarHandle;
import io.trinokylin.plugin.scan.LookupJoin;
import java.util.List;
import java.util.stream.Stream;

/**
 * A scan of the source whose rows the connector itself joins to snapshots of lookups, and filters. It is what runs if
 * no cube answers the aggregation above.
 *
 * @param star what has been accepted, for a cube to match
 */
public record RawHandle(StarHandle star, ConnectorTableHandle scan, List<Condition> conditions, List<LookupJoin> joins)
        implements KylinHandle, ScanWrapper {
    public RawHandle withScan(ConnectorTableHandle other) {
        return new RawHandle(star, other, conditions, joins);
    }

    public RawHandle withStar(StarHandle other) {
        return new RawHandle(other, scan, conditions, joins);
    }

    public RawHandle filter(List<Condition> more) {
        return new RawHandle(star, scan, Condition.merge(Stream.concat(conditions.stream(), more.stream())), joins);
    }

    RawHandle join(LookupJoin join) {
        return new RawHandle(
                star,
                scan,
                conditions,
                Stream.concat(joins.stream(), Stream.of(join)).toList());
    }

    @Override
    public SchemaTableName tableName() {
        return star.tableName();
    }

    @Override
    public List<ColumnHandle> columns() {
        return star.columns();
    }

    @Override
    public String toString() {
        return scan + star.describeRest();
    }
}
