package io.trinokylin.store.log;

import io.trinokylin.store.model.TableName;
import java.util.Optional;

/**
 * What one query asked of one fact table. It holds no literal value of the query.
 *
 * @param startedAt in milliseconds since 1970
 * @param shape the aggregation as SQL with ? for its constants, if it came as far as being offered
 * @param answer the cube, cuboid and segments that were read, if any
 * @param reason why the table was read from Hive, if it was
 */
public record LoggedQuery(
        String queryId,
        TableName fact,
        long startedAt,
        long millis,
        Optional<String> shape,
        Optional<String> answer,
        Optional<String> reason) {
    public String outcome() {
        if (answer.isEmpty()) {
            return "MISS";
        }
        return reason.isEmpty() ? "HIT" : "PARTIAL";
    }
}
