package io.trinokylin.plugin.alone;

import io.trino.plugin.hive.HiveTableHandle;
import io.trinokylin.plugin.expr.Condition;
import io.trinokylin.plugin.scan.LookupJoin;
import java.util.List;
import java.util.stream.Stream;

/** A Hive scan whose rows are joined to snapshots of lookups, and filtered. */
public record RawScan(HiveTableHandle table, List<Condition> conditions, List<LookupJoin> joins) {
    public RawScan withTable(HiveTableHandle newTable) {
        return new RawScan(newTable, conditions, joins);
    }

    RawScan filter(List<Condition> more) {
        return new RawScan(table, Condition.merge(Stream.concat(conditions.stream(), more.stream())), joins);
    }
}
