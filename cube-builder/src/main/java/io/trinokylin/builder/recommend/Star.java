package io.trinokylin.builder.recommend;

import static java.util.Objects.requireNonNull;

import io.trinokylin.store.log.QueryRequirements;
import io.trinokylin.store.model.TableName;
import java.util.List;
import java.util.Map;

/**
 * A demand whose tables have been found to form a star or a snowflake.
 *
 * @param links by the demand's tables, parents first
 * @param uses the demand's, and the columns of its equalities that make no join
 */
record Star(
        WorkloadQuery query,
        QueryRequirements requirements,
        Map<Integer, Link> links,
        List<QueryRequirements.Use> uses) {
    TableName fact() {
        return links.values().iterator().next().table();
    }

    Link link(QueryRequirements.Ref column) {
        return requireNonNull(links.get(column.table()));
    }
}
