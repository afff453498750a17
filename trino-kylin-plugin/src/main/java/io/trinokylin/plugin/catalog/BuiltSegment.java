package io.trinokylin.plugin.catalog;

import static java.util.Objects.requireNonNull;

import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.source.Partitioning;
import io.trinokylin.plugin.storage.ValueBounds;
import io.trinokylin.store.segment.Segment;
import io.trinokylin.store.segment.SourceFile;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** A segment, with what queries work out about it again and again. */
public final class BuiltSegment {
    private final Segment segment;
    private final Map<Partitioning, TupleDomain<String>> partitions = new ConcurrentHashMap<>();
    private final Map<Expr.Field, Domain> bounds = new ConcurrentHashMap<>();

    BuiltSegment(Segment segment) {
        this.segment = segment;
    }

    public Segment segment() {
        return segment;
    }

    /** Returns the values that a partition column has in the partitions that gave the segment a row. */
    public Domain partitionValues(Partitioning partitioning, String column) {
        return partitions
                .computeIfAbsent(
                        partitioning,
                        _ -> segment.sourceRows() == 0
                                ? TupleDomain.none()
                                : partitioning.enclose(segment.files().stream()
                                        .filter(file -> file.content().rows() > 0)
                                        .map(SourceFile::partition)
                                        .distinct()
                                        .toList()))
                .getDomain(column, requireNonNull(partitioning.keys().get(column)));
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
