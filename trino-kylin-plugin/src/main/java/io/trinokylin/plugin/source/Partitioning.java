package io.trinokylin.plugin.source;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static java.util.Objects.requireNonNull;

import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.NullableValue;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** How a table's partitions are named. It is a value: equal ones give the same answers. */
public interface Partitioning {
    /** Returns the types of the columns that have one value in each partition, in order. */
    Map<String, Type> keys();

    /** Returns the values of a partition's keys, in the same order. */
    Map<String, NullableValue> valuesOf(String partition);

    /** Returns whether a column is a key whose values a domain can describe. NaN is in none. */
    default boolean prunesBy(String column) {
        Type type = keys().get(column);
        return type != null && !TypeUtils.typeHasNaN(type);
    }

    default boolean includes(TupleDomain<String> domains, String partition) {
        if (domains.isAll() || domains.isNone()) {
            return domains.isAll();
        }
        return valuesOf(partition).entrySet().stream().allMatch(key -> {
            Domain domain = domains.getDomains().orElseThrow().get(key.getKey());
            return domain == null || domain.includesNullableValue(key.getValue().getValue());
        });
    }

    /**
     * Returns the values that each key has in the named partitions. With several keys, that also lets in other
     * combinations of those values.
     */
    default TupleDomain<String> enclose(Collection<String> partitions) {
        List<Map<String, NullableValue>> all =
                partitions.stream().map(this::valuesOf).toList();
        return TupleDomain.withColumnDomains(keys().entrySet().stream()
                .filter(key -> !all.isEmpty() && prunesBy(key.getKey()))
                .collect(toImmutableMap(Map.Entry::getKey, key -> {
                    List<NullableValue> values = all.stream()
                            .map(partition -> requireNonNull(partition.get(key.getKey())))
                            .toList();
                    return Domain.create(
                            ValueSet.copyOf(
                                    key.getValue(),
                                    values.stream()
                                            .filter(value -> !value.isNull())
                                            .map(NullableValue::getValue)
                                            .toList()),
                            values.stream().anyMatch(NullableValue::isNull));
                })));
    }
}
