package io.trinokylin.store.log;

import static io.airlift.json.JsonCodec.jsonCodec;

import com.google.common.collect.Streams;
import io.trinokylin.store.Sql;
import io.trinokylin.store.measure.MeasureFunction;
import io.trinokylin.store.model.TableName;
import io.trinokylin.store.task.PlanText;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What one aggregation needs of a cube, whether or not there is one.
 *
 * @param equalities between columns of two tables, some of which make the joins
 * @param uses the columns that it filters on or groups by
 * @param obstacle why no cube could answer it
 */
public record QueryRequirements(
        List<Table> tables,
        List<Equality> equalities,
        List<Use> uses,
        List<Aggregate> aggregates,
        Optional<String> obstacle) {
    public static final PlanText<QueryRequirements> IN_PLAN =
            new PlanText<>("demand", jsonCodec(QueryRequirements.class));

    /** A table, and whether it is on the outer side of a join. */
    public record Table(TableName name, boolean outer) {}

    /** A column of the table at a position. */
    public record Ref(int table, String column) {
        /** Returns how the SQL of a demand spells it. */
        public String placeholder() {
            return Sql.identifier(table + "." + column);
        }
    }

    public record Equality(Ref left, Ref right) {}

    /** How a column is used, the most selective way first. */
    public enum Usage {
        VALUES,
        RANGE,
        OTHER
    }

    /** A use of a column, with the expression of it alone that is all the query needs, if there is one. */
    public record Use(Ref column, Usage role, Optional<String> expression) {}

    /**
     * A measure.
     *
     * @param sql absent if it has constants and the demand is from the query log, which keeps none
     * @param plain whether its argument is a bare column
     */
    public record Aggregate(MeasureFunction function, Optional<String> sql, List<Ref> columns, boolean plain) {}

    public Stream<Ref> columns() {
        return Streams.concat(
                equalities.stream().flatMap(equality -> Stream.of(equality.left(), equality.right())),
                uses.stream().map(Use::column),
                aggregates.stream().flatMap(aggregate -> aggregate.columns().stream()));
    }
}
