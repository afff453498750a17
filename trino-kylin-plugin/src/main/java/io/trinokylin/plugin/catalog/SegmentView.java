package io.trinokylin.plugin.catalog;

import io.trino.plugin.hive.HiveColumnHandle;
import io.trino.plugin.hive.HiveTableHandle;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.source.HiveTables;
import io.trinokylin.plugin.storage.ValueBounds;
import io.trinokylin.store.segment.Segment;
import io.trinokylin.store.segment.SourceFile;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** A segment, with what queries work out about it again and again. */
public final class SegmentView {
    private final Segment segment;
    private final Map<List<HiveColumnHandle>, TupleDomain<String>> partitions = new ConcurrentHashMap<>();
    private final Map<Expr.Field, Domain> bounds = new ConcurrentHashMap<>();

    SegmentView(Segment segment) {
        this.segment = segment;
    }

    public Segment segment() {
        return segment;
    }

    /** Returns the values that a partition column has in the partitions that gave the segment a row. */
    public Domain partitionValues(HiveTableHandle table, HiveColumnHandle column) {
        return partitions
                .computeIfAbsent(
                        table.getPartitionColumns(),
                        _ -> segment.sourceRows() == 0
                                ? TupleDomain.none()
                                : HiveTables.enclose(
                                        table,
                                        segment.files().stream()
                                                .filter(file -> file.content().rows() > 0)
                                                .map(SourceFile::partition)
                                                .distinct()
                                                .toList()))
                .getDomain(column.getName(), column.getType());
    }

    /** Returns a domain that holds all the values of a stored dimension. */
    public Domain bounds(Expr.Field dimension) {
        return bounds.computeIfAbsent(
                dimension,
                _ -> Optional.ofNullable(segment.bounds().get(dimension.name()))
                        .map(known -> ValueBounds.toDomain(known, dimension.type()))
                        .orElse(Domain.all(dimension.type())));
    }
}
