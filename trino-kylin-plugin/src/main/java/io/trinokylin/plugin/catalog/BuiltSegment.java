package io.trinokylin.plugin.catalog;

import static java.util.Objects.requireNonNull;

import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.Type;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.source.Partitioning;
import io.trinokylin.plugin.vector.TimeValues;
import io.trinokylin.plugin.vector.ValueBounds;
import io.trinokylin.store.model.Column;
import io.trinokylin.store.segment.Extent;
import io.trinokylin.store.segment.Segment;
import io.trinokylin.store.segment.SourceFile;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** A segment, with what queries work out about it again and again. */
public final class BuiltSegment {
    private final Segment segment;
    private final Map<String, Optional<Extent>> extents = new ConcurrentHashMap<>();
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

    /** Returns a domain that holds all the values of a column that a dimension cuts into buckets. */
    public Domain extent(Column column, Type type) {
        return extent(column.id()).map(known -> TimeValues.domain(type, known)).orElse(Domain.all(type));
    }

    /** Returns the extent of an expression's values, if every file has recorded it. */
    public Optional<Extent> extent(String id) {
        return extents.computeIfAbsent(id, _ -> {
            List<Optional<Extent>> known = segment.files().stream()
                    .map(file -> file.content().extent(id))
                    .toList();
            return known.contains(Optional.empty())
                    ? Optional.empty()
                    : Optional.of(known.stream().flatMap(Optional::stream).reduce(Extent.EMPTY, Extent::span));
        });
    }
}
