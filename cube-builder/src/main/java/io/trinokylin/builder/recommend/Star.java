package io.trinokylin.builder.recommend;

import static java.util.Objects.requireNonNull;

import io.trinokylin.store.log.Demand;
import io.trinokylin.store.model.TableName;
import java.util.List;
import java.util.Map;

/**
 * A demand whose tables have been found to form a star or a snowflake.
 *
 * @param links by the demand's tables, parents first
 * @param uses the demand's, and the columns of its equalities that make no join
 */
record Star(Asked asked, Demand demand, Map<Integer, Link> links, List<Demand.Use> uses) {
    TableName fact() {
        return links.values().iterator().next().table();
    }

    Link link(Demand.Ref column) {
        return requireNonNull(links.get(column.table()));
    }
}
