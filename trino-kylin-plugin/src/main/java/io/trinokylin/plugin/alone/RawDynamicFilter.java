package io.trinokylin.plugin.alone;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import io.trino.plugin.hive.HiveColumnHandle;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.DynamicFilter;
import io.trino.spi.predicate.TupleDomain;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** The part of a dynamic filter that is on Hive's own columns. Trino applies all of it again. */
public record RawDynamicFilter(DynamicFilter filter) implements DynamicFilter {
    static Set<ColumnHandle> hiveColumns(Set<ColumnHandle> columns) {
        return columns.stream().filter(HiveColumnHandle.class::isInstance).collect(toImmutableSet());
    }

    static TupleDomain<ColumnHandle> hiveDomains(TupleDomain<ColumnHandle> domains) {
        return domains.filter((column, _) -> column instanceof HiveColumnHandle);
    }

    @Override
    public Set<ColumnHandle> getColumnsCovered() {
        return hiveColumns(filter.getColumnsCovered());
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
        return hiveDomains(filter.getCurrentPredicate());
    }
}
