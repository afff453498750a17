package io.trinokylin.plugin.match;

import static io.trino.spi.expression.StandardFunctions.EQUAL_OPERATOR_FUNCTION_NAME;

import com.google.common.collect.Lists;
import io.trino.spi.predicate.Domain;
import io.trino.spi.type.Type;
import io.trinokylin.plugin.expr.Condition;
import io.trinokylin.plugin.expr.Domains;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.expr.Expr.Field;
import io.trinokylin.plugin.expr.ExpressionTrees;
import io.trinokylin.plugin.expr.Exprs;
import io.trinokylin.plugin.expr.Restrictions;
import io.trinokylin.store.model.ExpressionTree;
import io.trinokylin.store.model.Join;
import io.trinokylin.store.model.RowFilter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the parts of one of a model's joins among a query's conditions. */
final class JoinCondition {
    private final List<Condition> rest;
    private final Map<String, String> aliases;
    private final Map<Field, Field> foreignKeys = new HashMap<>();
    private Assumptions assumptions = Assumptions.NONE;

    /** Starts from some conditions, and the aliases of the query's relations that are known so far. */
    JoinCondition(List<Condition> conditions, Map<String, String> aliases) {
        this.rest = new ArrayList<>(conditions);
        this.aliases = aliases;
    }

    /** Takes out the conditions that make a join, and returns whether all of them were there. */
    boolean take(Join join) {
        return join.keys().stream().allMatch(this::takeKey)
                && join.period().stream().allMatch(period -> takeLimit(period, false) && takeLimit(period, true))
                && join.filter().stream()
                        .flatMap(filter -> filter.restrictions().stream())
                        .allMatch(this::takeRestriction);
    }

    List<Condition> rest() {
        return rest;
    }

    /** Returns the query's column that each of the lookup's key columns equals. */
    Map<Field, Field> foreignKeys() {
        return foreignKeys;
    }

    Assumptions assumptions() {
        return assumptions;
    }

    /** No alias is empty, so a column of an unknown table equals nothing in the model. */
    private Expr named(Expr expression) {
        return expression.replace(
                field -> new Field(aliases.getOrDefault(field.relation(), ""), field.name(), field.type()));
    }

    private boolean is(Expr expression, ExpressionTree modelled) {
        return ExpressionTrees.matches(named(expression), modelled);
    }

    private boolean takeKey(Join.Key key) {
        assumptions = assumptions.and(
                new Assumptions(List.of(key.foreign().tree(), key.primary().tree()), List.of()));
        boolean found = false;
        for (Condition condition : List.copyOf(rest)) {
            if (condition.predicate().orElse(null) instanceof Expr.Apply equal
                    && equal.calls(EQUAL_OPERATOR_FUNCTION_NAME)
                    && (pair(key, equal.argument(0), equal.argument(1))
                            || pair(key, equal.argument(1), equal.argument(0)))) {
                found = rest.remove(condition);
            }
        }
        // Trino has already dropped the equality if both sides equal one constant.
        List<Condition> constants = rest.stream()
                .filter(condition -> condition.expression() instanceof Field
                        && condition.domain().isSingleValue())
                .toList();
        return found
                || Lists.cartesianProduct(constants, constants).stream()
                        .anyMatch(both -> both.getFirst()
                                        .domain()
                                        .getSingleValue()
                                        .equals(both.getLast().domain().getSingleValue())
                                && pair(
                                        key,
                                        both.getFirst().expression(),
                                        both.getLast().expression()));
    }

    private boolean pair(Join.Key key, Expr foreign, Expr primary) {
        if (!is(foreign, key.foreign().tree()) || !is(primary, key.primary().tree())) {
            return false;
        }
        if (Exprs.unwiden(foreign) instanceof Field from && Exprs.unwiden(primary) instanceof Field to) {
            foreignKeys.put(to, from);
        }
        return true;
    }

    private boolean takeLimit(Join.Period period, boolean upper) {
        for (Condition condition : rest) {
            Optional<Assumptions> match =
                    condition.predicate().flatMap(predicate -> PeriodMatcher.match(named(predicate), period, upper));
            if (match.isPresent()) {
                assumptions = assumptions.and(match.get());
                return rest.remove(condition);
            }
        }
        return false;
    }

    /** A condition that is narrower than the model's stays. */
    private boolean takeRestriction(RowFilter.Restriction restriction) {
        assumptions = assumptions.and(new Assumptions(List.of(restriction.tree()), List.of()));
        for (Condition condition : rest) {
            Type type = condition.expression().type();
            if (is(condition.expression(), restriction.tree())
                    && type.getDisplayName().equals(restriction.tree().type())) {
                Domain modelled = Restrictions.domain(restriction, type);
                if (Domains.contains(modelled, condition.domain())) {
                    return !Domains.contains(condition.domain(), modelled) || rest.remove(condition);
                }
            }
        }
        return false;
    }
}
