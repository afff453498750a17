package io.trinokylin.plugin.pushdown;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.SortItem;
import io.trino.spi.connector.TopNApplicationResult;
import io.trinokylin.plugin.base.KylinHandle;
import io.trinokylin.plugin.base.TableNames;
import io.trinokylin.plugin.match.CubeAnswer;
import io.trinokylin.plugin.query.ResultShape;
import io.trinokylin.plugin.read.OutputColumn;
import io.trinokylin.plugin.read.TopN;
import io.trinokylin.store.model.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A scan that a cube answers. Workers get only its description: what they need is in the splits. Two scans with one
 * description may filter differently, so a handle equals only itself.
 */
public final class CubeHandle implements KylinHandle {
    private static final int MAX_TOP_N = 100_000;

    private final String description;
    private final @Nullable CubeAnswer answer;
    private final Optional<TopN> topN;

    @JsonCreator
    public CubeHandle(@JsonProperty("description") String description) {
        this(description, null, Optional.empty());
    }

    private CubeHandle(String description, @Nullable CubeAnswer answer, Optional<TopN> topN) {
        this.description = description;
        this.answer = answer;
        this.topN = topN;
    }

    static CubeHandle of(CubeAnswer answer) {
        return new CubeHandle(answer.cube().model().fact() + " " + answer.describe(), answer, Optional.empty());
    }

    @JsonProperty
    public String description() {
        return description;
    }

    public CubeAnswer answer() {
        return requireNonNull(answer, "Only the coordinator has the answer");
    }

    public Optional<TopN> topN() {
        return topN;
    }

    @Override
    public SchemaTableName tableName() {
        TableName fact = answer().cube().model().fact();
        return TableNames.toTrino(fact);
    }

    @Override
    public List<OutputColumn> columns() {
        return OutputColumn.of(answer().aggregation());
    }

    public Optional<TopNApplicationResult<ConnectorTableHandle>> applyTopN(
            long count, List<SortItem> order, Map<String, ColumnHandle> assignments) {
        if (topN.isPresent() || answer().rollup().shape().kind() != ResultShape.Kind.GROUPS || count > MAX_TOP_N) {
            return Optional.empty();
        }
        TopN first = new TopN(
                (int) count,
                order.stream()
                        .map(item -> (OutputColumn) requireNonNull(assignments.get(item.getName())))
                        .toList(),
                order.stream().map(SortItem::getSortOrder).toList());
        return Optional.of(new TopNApplicationResult<>(
                new CubeHandle(description + " top=" + count, answer, Optional.of(first)), false, false));
    }

    @Override
    public String toString() {
        return description;
    }
}
