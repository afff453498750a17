package io.trinokylin.plugin.expr;

import static io.trino.spi.type.BooleanType.BOOLEAN;

import io.trino.spi.predicate.Domain;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Keeps the rows for which an expression's value is in a domain. */
public record Condition(Expr expression, Domain domain) {
    private static final Domain TRUE = Domain.singleValue(BOOLEAN, true);

    public static Condition isTrue(Expr predicate) {
        return new Condition(predicate, TRUE);
    }

    /** Returns conditions that keep the same rows, with at most one on each expression. */
    public static List<Condition> merge(Stream<Condition> conditions) {
        Map<Expr, Domain> domains = new LinkedHashMap<>();
        conditions.forEach(condition -> domains.merge(condition.expression, condition.domain, Domain::intersect));
        return domains.entrySet().stream()
                .map(entry -> new Condition(entry.getKey(), entry.getValue()))
                .toList();
    }

    /** Returns the expression, if the condition is that it be true. */
    public Optional<Expr> predicate() {
        return domain.equals(TRUE) ? Optional.of(expression) : Optional.empty();
    }

    /** Returns a predicate that is true for the rows that the condition keeps, if there is one. */
    public Optional<Expr> toPredicate() {
        return predicate().or(() -> Domains.predicate(expression, domain));
    }

    /** Returns whether this is no filter, but an {@link Exprs#TO_ONE}. */
    public boolean demandsOneRow() {
        return expression instanceof Expr.Apply call && call.calls(Exprs.TO_ONE);
    }

    public Condition replace(Function<Expr.Field, Expr> replacement) {
        return new Condition(expression.replace(replacement), domain);
    }

    @Override
    public String toString() {
        return predicate().map(Expr::toString).orElseGet(() -> expression + " in " + domain.toString(8));
    }
}
