package io.trinokylin.plugin.build;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.util.Comparator.comparing;

import io.trino.spi.TrinoException;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.type.TimeType;
import io.trino.spi.type.TimeWithTimeZoneType;
import io.trino.spi.type.Type;
import io.trinokylin.plugin.base.KylinHandle;
import io.trinokylin.plugin.explain.RequirementsExtractor;
import io.trinokylin.plugin.expr.Condition;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.expr.ExpressionTrees;
import io.trinokylin.plugin.expr.Restrictions;
import io.trinokylin.plugin.query.Aggregation;
import io.trinokylin.plugin.query.StarQuery;
import io.trinokylin.plugin.read.OutputColumn;
import io.trinokylin.plugin.storage.StorageTypes;
import io.trinokylin.store.log.QueryRequirements;
import io.trinokylin.store.task.Captured;
import io.trinokylin.store.task.Task;
import java.util.List;
import java.util.stream.Stream;

/** An aggregation that is only planned, so that the plan tells the builder what the connector was offered. */
public record CapturedHandle(String encoded, List<OutputColumn> columns) implements KylinHandle {
    public static CapturedHandle requirementsOf(StarQuery query, Aggregation aggregation) {
        return new CapturedHandle(
                QueryRequirements.IN_PLAN.encode(RequirementsExtractor.of(query, aggregation, true)),
                OutputColumn.of(aggregation));
    }

    /** Captures the forms in an aggregation over {@link Task#CAPTURE}. */
    public static CapturedHandle of(StarQuery query, Aggregation aggregation) {
        List<Expr> arguments = aggregation.aggregates().getFirst().arguments();
        Stream.concat(arguments.stream(), query.where().stream().map(Condition::expression))
                .forEach(CapturedHandle::checkStable);
        arguments.forEach(argument -> StorageTypes.of(argument.type()));
        return new CapturedHandle(
                Captured.IN_PLAN.encode(new Captured(
                        arguments.stream().map(ExpressionTrees::of).toList(),
                        query.where().stream()
                                .map(Restrictions::of)
                                .sorted(comparing(
                                        restriction -> restriction.tree().signature()))
                                .toList())),
                OutputColumn.of(aggregation));
    }

    /** Trino gives a time of day today's date, and a zone today's offset. */
    private static void checkStable(Expr expression) {
        if (expression instanceof Expr.Apply apply) {
            boolean ofTime = apply.arguments().stream().anyMatch(argument -> isTimeOfDay(argument.type()));
            if ((ofTime && apply.type().getDisplayName().startsWith("timestamp"))
                    || (apply.type() instanceof TimeWithTimeZoneType)) {
                throw new TrinoException(
                        NOT_SUPPORTED, "%s depends on the current date, so it cannot be stored".formatted(apply));
            }
            apply.arguments().forEach(CapturedHandle::checkStable);
        }
    }

    private static boolean isTimeOfDay(Type type) {
        return type instanceof TimeType || type instanceof TimeWithTimeZoneType;
    }

    @Override
    public SchemaTableName tableName() {
        return BuildTables.name(Task.CAPTURE);
    }

    @Override
    public String toString() {
        return encoded;
    }
}
