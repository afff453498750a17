package io.trinokylin.plugin.source;

import static io.trino.spi.type.BooleanType.BOOLEAN;

import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import io.trinokylin.plugin.base.KylinColumn;
import io.trinokylin.plugin.expr.Condition;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.query.ExprColumn;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Tells what the column handles in pushdown calls stand for. */
public record ColumnExpressions(SourceFormat format) {
    /** Returns nothing for a field of a nested column that the source has already taken over. */
    public Optional<Expr> of(ColumnHandle column) {
        if (column instanceof KylinColumn) {
            return column instanceof ExprColumn own ? Optional.of(own.expression()) : Optional.empty();
        }
        if (!format.isWholeColumn(column)) {
            return Optional.empty();
        }
        ColumnMetadata described = format.describe(column);
        return Optional.of(Expr.Field.ofTable(0, described.getName(), described.getType()));
    }

    /** Returns the meaning of the variables in a pushdown call. */
    public Function<String, Optional<Expr>> variables(Map<String, ColumnHandle> assignments) {
        return name -> Optional.ofNullable(assignments.get(name)).flatMap(this::of);
    }

    /** Returns nothing if a column has no expression. */
    public Optional<List<Condition>> conditions(TupleDomain<ColumnHandle> summary) {
        if (summary.isNone()) {
            return Optional.of(List.of(Condition.isTrue(Expr.Literal.of(BOOLEAN, false))));
        }
        Map<ColumnHandle, Domain> domains = summary.getDomains().orElseThrow();
        List<Condition> conditions = domains.entrySet().stream()
                .flatMap(entry -> of(entry.getKey()).map(column -> new Condition(column, entry.getValue())).stream())
                .toList();
        return conditions.size() == domains.size() ? Optional.of(conditions) : Optional.empty();
    }
}
