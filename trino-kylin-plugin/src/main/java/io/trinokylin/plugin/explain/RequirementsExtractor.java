package io.trinokylin.plugin.explain;

import static io.trino.spi.type.BooleanType.BOOLEAN;
import static java.util.Locale.ENGLISH;

import com.google.common.collect.Lists;
import io.trinokylin.plugin.expr.Condition;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.expr.Exprs;
import io.trinokylin.plugin.expr.SqlWriter;
import io.trinokylin.plugin.match.MeasureMatcher;
import io.trinokylin.plugin.query.Aggregation;
import io.trinokylin.plugin.query.RedactedSql;
import io.trinokylin.plugin.query.StarQuery;
import io.trinokylin.store.log.QueryRequirements;
import io.trinokylin.store.measure.MeasureFunction;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Works out the {@link QueryRequirements} of an offered aggregation. */
public final class RequirementsExtractor {
    private final boolean keepsConstants;
    private final Set<QueryRequirements.Equality> equalities = new LinkedHashSet<>();
    private final Set<QueryRequirements.Use> uses = new LinkedHashSet<>();
    private final Set<QueryRequirements.Aggregate> aggregates = new LinkedHashSet<>();
    private Optional<String> obstacle = Optional.empty();

    private RequirementsExtractor(boolean keepsConstants) {
        this.keepsConstants = keepsConstants;
    }

    public static QueryRequirements of(StarQuery query, Aggregation aggregation, boolean keepsConstants) {
        RequirementsExtractor found = new RequirementsExtractor(keepsConstants);
        query.where().forEach(found::filter);
        for (Condition condition : query.sources().stream()
                .flatMap(source -> source.on().orElse(List.of()).stream())
                .toList()) {
            if (!found.join(condition)
                    && !condition.demandsOneRow()
                    && query.where().stream()
                            .noneMatch(where -> where.domain().equals(condition.domain())
                                    && where.predicate().isEmpty())) {
                found.obstacle = Optional.of("an outer join has a condition that is no equality of two columns");
            }
            condition
                    .expression()
                    .fields()
                    .filter(_ -> found.obstacle.isPresent())
                    .forEach(found::use);
        }
        aggregation.keys().forEach(found::use);
        aggregation.aggregates().forEach(call -> found.aggregate(call.whole()));
        return new QueryRequirements(
                query.sources().stream()
                        .map(source -> new QueryRequirements.Table(
                                source.table(), source.on().isPresent()))
                        .toList(),
                List.copyOf(found.equalities),
                List.copyOf(found.uses),
                List.copyOf(found.aggregates),
                found.obstacle);
    }

    private static QueryRequirements.Ref ref(Expr.Field field) {
        return new QueryRequirements.Ref(field.table(), field.name());
    }

    private boolean join(Condition condition) {
        List<QueryRequirements.Ref> pair = condition.predicate().flatMap(Exprs::equalFields).orElse(Set.of()).stream()
                .map(RequirementsExtractor::ref)
                .toList();
        boolean joins =
                pair.size() == 2 && pair.getFirst().table() != pair.getLast().table();
        if (joins) {
            equalities.add(new QueryRequirements.Equality(pair.getFirst(), pair.getLast()));
        }
        return joins;
    }

    private void filter(Condition condition) {
        if (Exprs.unwiden(condition.expression()) instanceof Expr.Field field) {
            uses.add(new QueryRequirements.Use(
                    ref(field),
                    condition.domain().isNullableDiscreteSet()
                            ? QueryRequirements.Usage.VALUES
                            : QueryRequirements.Usage.RANGE,
                    Optional.empty()));
        } else if (!join(condition) && !condition.demandsOneRow()) {
            use(condition.expression());
        }
    }

    /** A predicate's constants change from one query to the next, so it needs its operands. */
    private void use(Expr expression) {
        List<Expr.Field> fields = expression.fields().distinct().toList();
        if (expression instanceof Expr.Apply apply
                && (fields.size() > 1 || apply.type().equals(BOOLEAN))) {
            apply.arguments().forEach(this::use);
        } else if (fields.size() == 1) {
            uses.add(new QueryRequirements.Use(
                    ref(fields.getFirst()),
                    QueryRequirements.Usage.OTHER,
                    Exprs.unwiden(expression) instanceof Expr.Field ? Optional.empty() : sql(expression)));
        }
    }

    private void aggregate(Aggregation.Aggregate call) {
        call.filter().ifPresent(this::use);
        Optional<MeasureFunction> function = MeasureFunction.of(call.function(), call.distinct());
        if (call.function().equals("count_if")) {
            use(call.arguments().getFirst());
        } else if (function.equals(Optional.of(MeasureFunction.INTERSECT_COUNT))) {
            measure(MeasureFunction.COUNT_DISTINCT, "", call.arguments().getFirst());
            use(call.arguments().get(1));
        } else if (function.isPresent()
                && (call.arguments().size() < 2
                        || (call.arguments().size() == 2 && call.function().startsWith("approx_")))) {
            String error = function.get() == MeasureFunction.APPROX_DISTINCT
                            && call.arguments().size() == 2
                            && keepsConstants
                    ? ", " + call.arguments().get(1)
                    : "";
            call.arguments().stream().findFirst().ifPresent(argument -> measure(function.get(), error, argument));
        } else {
            obstacle = Optional.of("no cube can hold " + RedactedSql.of(call));
            call.arguments().forEach(this::use);
        }
    }

    /** The conditions of a CASE become dimensions, and its results measures. */
    private void measure(MeasureFunction function, String more, Expr argument) {
        Expr bare = MeasureMatcher.bare(function.kinds().getFirst(), argument);
        if (bare instanceof Expr.Apply choice && choice.calls(Exprs.CASE)) {
            for (List<Expr> branch : Lists.partition(choice.arguments(), 2)) {
                branch.subList(0, branch.size() - 1).forEach(this::use);
                measure(function, more, branch.getLast());
            }
        } else if (bare.fields().findAny().isPresent()) {
            if (SqlWriter.of(bare, Expr.Field::name).isEmpty()) {
                obstacle = Optional.of(
                        "%s cannot be written back as SQL. Add that measure by hand".formatted(RedactedSql.of(bare)));
            }
            String call = function == MeasureFunction.COUNT_DISTINCT
                    ? "count(DISTINCT "
                    : function.name().toLowerCase(ENGLISH) + "(";
            aggregates.add(new QueryRequirements.Aggregate(
                    function,
                    sql(bare).map(sql -> call + sql + more + ")"),
                    bare.fields().map(RequirementsExtractor::ref).distinct().toList(),
                    bare instanceof Expr.Field));
        }
    }

    private Optional<String> sql(Expr expression) {
        return SqlWriter.of(expression, field -> ref(field).placeholder())
                .filter(_ -> keepsConstants || !SqlWriter.hasConstant(expression));
    }
}
