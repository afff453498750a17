package io.trinokylin.plugin.alone;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.DynamicFilter;
import io.trino.spi.predicate.TupleDomain;
import io.trinokylin.plugin.base.KylinColumn;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** The part of a dynamic filter that is on the source's own columns. Trino applies all of it again. */
public record RawDynamicFilter(DynamicFilter filter) implements DynamicFilter {
    static Set<ColumnHandle> sourceColumns(Set<ColumnHandle> columns) {
        return columns.stream()
                .filter(column -> !(column instanceof KylinColumn))
                .collect(toImmutableSet());
    }

    public static TupleDomain<ColumnHandle> sourceDomains(TupleDomain<ColumnHandle> domains) {
        return domains.filter((column, _) -> !(column instanceof KylinColumn));
    }

    @Override
    public Set<ColumnHandle> getColumnsCovered() {
        return sourceColumns(filter.getColumnsCovered());
    }

    @Override
    public CompletableFuture<?> isBlocked() {
        return filter.isBlocked();
    }

    @Override
    public boolean isComplete() {
        return filter.isComplete();
    }

    @Override
    public boolean isAwaitable() {
        return filter.isAwaitable();
    }

    @Override
    public TupleDomain<ColumnHandle> getCurrentPredicate() {
        return sourceDomains(filter.getCurrentPredicate());
    }
}
