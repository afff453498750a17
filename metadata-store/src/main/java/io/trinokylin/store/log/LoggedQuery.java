package io.trinokylin.store.log;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Multiset;
import io.trinokylin.store.model.TableName;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What one query asked of one fact table. It holds no literal value of the query.
 *
 * @param startedAt in milliseconds since 1970
 * @param shape the aggregation as SQL with ? for its constants, if it came as far as being offered
 * @param requirements the structured form of {@code shape}
 * @param answer the cube and the cuboids that were read, if any
 * @param read the structured form of {@code answer}, for all the query's aggregations
 * @param reason why the table was read from Hive, if it was
 * @param remainderShare about what share of the rows Hive gave, if it gave a cube's remainder
 */
public record LoggedQuery(
        String queryId,
        TableName fact,
        long startedAt,
        long millis,
        Optional<String> shape,
        @JsonProperty("demand") Optional<QueryRequirements> requirements,
        Optional<String> answer,
        Optional<Set<Read>> read,
        Optional<String> reason,
        Optional<Double> remainderShare) {
    /** A cuboid of a cube, by their ids. */
    public record Read(String cube, String cuboid) {}

    /** Counts the queries that have read each cuboid. */
    public static Multiset<Read> reads(List<LoggedQuery> log) {
        return log.stream()
                .flatMap(query -> query.read().orElse(Set.of()).stream())
                .collect(ImmutableMultiset.toImmutableMultiset());
    }

    /**
     * Returns the share of the rows that Hive gave. It is not known for a query that also has a scan which no cube
     * answers.
     */
    public Optional<Double> sourceShare() {
        if (answer.isEmpty() || reason.isEmpty()) {
            return Optional.of(answer.isEmpty() ? 1.0 : 0.0);
        }
        return remainderShare;
    }

    public String outcome() {
        if (answer.isEmpty()) {
            return "MISS";
        }
        return reason.isEmpty() ? "HIT" : "PARTIAL";
    }
}
