package io.trinokylin.plugin.match;

import static io.trino.spi.expression.StandardFunctions.GREATER_THAN_OPERATOR_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.GREATER_THAN_OR_EQUAL_OPERATOR_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.LESS_THAN_OPERATOR_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.LESS_THAN_OR_EQUAL_OPERATOR_FUNCTION_NAME;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.BiMap;
import com.google.common.collect.HashBiMap;
import com.google.common.collect.Lists;
import io.trino.spi.expression.FunctionName;
import io.trinokylin.plugin.expr.Condition;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.expr.Expr.Field;
import io.trinokylin.plugin.expr.Exprs;
import io.trinokylin.plugin.query.NoMatch;
import io.trinokylin.plugin.query.StarQuery;
import io.trinokylin.store.model.Column;
import io.trinokylin.store.model.Join;
import io.trinokylin.store.model.Model;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Assigns each table of a query to a join of a model, starting from the fact table. */
final class JoinMatcher {
    private final StarQuery query;
    private final Model model;
    private final BiMap<String, String> aliases = HashBiMap.create();
    private final Set<String> inner = new HashSet<>();
    private final List<Condition> remaining;
    /** A lookup's key column and the foreign key that an inner join makes it equal to. */
    private final Map<Field, Field> foreignKeys = new HashMap<>();

    JoinMatcher(StarQuery query, Model model, int fact) {
        this.query = query;
        this.model = model;
        this.remaining = new ArrayList<>(query.where());
        aliases.put(Integer.toString(fact), model.factAlias());
    }

    Binding bind() throws NoMatch {
        bindModelJoins(model.joins());
        return finish();
    }

    Binding bindWithout(Join omitted) throws NoMatch {
        bindModelJoins(model.joins(join -> !join.equals(omitted)));
        return finish();
    }

    /** Binds as if the model also had the query's other equi-joins, and adds them to a list. */
    Binding bindAdding(List<Binding.MissingJoin> joins) throws NoMatch {
        bindModelJoins(model.joins());
        for (int index = 0; index < query.sources().size(); index++) {
            String relation = Integer.toString(index);
            StarQuery.Table source = query.sources().get(index);
            String alias = source.table().name();
            if (aliases.containsKey(relation)
                    || alias.equals(model.factAlias())
                    || aliases.containsValue(alias)
                    || !model.joins(join -> join.alias().equals(alias)).isEmpty()) {
                continue;
            }
            aliases.put(relation, alias);
            List<List<Field>> equalities = new ArrayList<>();
            for (Condition condition : List.copyOf(source.on().orElse(remaining))) {
                Set<Field> pair =
                        condition.predicate().flatMap(Exprs::equalFields).orElse(Set.of());
                if (pair.stream()
                                        .filter(field -> field.relation().equals(relation))
                                        .count()
                                == 1
                        && pair.size() == 2
                        && pair.stream().allMatch(field -> aliases.containsKey(field.relation()))) {
                    equalities.add(pair.stream()
                            .map(field -> new Field(
                                    requireNonNull(aliases.get(field.relation())), field.name(), field.type()))
                            .toList());
                    remaining.remove(condition);
                }
            }
            if (equalities.isEmpty()) {
                aliases.remove(relation);
            }
            joins.add(new Binding.MissingJoin(source.table(), equalities));
        }
        return finish();
    }

    private void bindModelJoins(List<Join> joins) {
        for (Join join : joins) {
            for (int index = 0; index < query.sources().size() && !aliases.containsValue(join.alias()); index++) {
                if (query.sources().get(index).table().equals(join.table())
                        && !aliases.containsKey(Integer.toString(index))) {
                    tryJoin(join, index);
                }
            }
        }
    }

    private Binding finish() throws NoMatch {
        for (int index = 0; index < query.sources().size(); index++) {
            if (!aliases.containsKey(Integer.toString(index))) {
                throw new NoMatch(
                        NoMatch.Stage.JOINS,
                        "model %s does not join %s on the query's condition",
                        model.name(),
                        query.sources().get(index).table());
            }
        }
        List<Join> omitted =
                model.joins(join -> join.strategy() == Join.Strategy.TO_MANY && !aliases.containsValue(join.alias()));
        if (!omitted.isEmpty()) {
            throw new NoMatch(
                    NoMatch.Stage.JOINS,
                    "its rows are multiplied by the join to %s, which the query does not make",
                    omitted.getFirst().table());
        }
        for (Condition condition : List.copyOf(remaining)) {
            if (condition.expression() instanceof Expr.Apply call && call.calls(Exprs.TO_ONE)) {
                String alias = aliases.get(((Field) call.argument(0)).relation());
                if (model.joins(join -> join.alias().equals(alias) && join.strategy() != Join.Strategy.TO_MANY)
                        .isEmpty()) {
                    throw new NoMatch(
                            NoMatch.Stage.JOINS,
                            "a subquery of distinct rows must be on a lookup that is joined to one row");
                }
                remaining.remove(condition);
            }
        }
        Binding names = new Binding(aliases, inner, List.of());
        return new Binding(
                aliases,
                inner,
                Condition.merge(remaining.stream()
                        .map(condition -> onForeignKey(condition).replace(names::rename))));
    }

    /** Trino copies a filter on one side of a join's equality to the other. This makes the two one again. */
    private Condition onForeignKey(Condition condition) {
        return condition.replace(field -> Optional.ofNullable(foreignKeys.get(field))
                .filter(foreign -> foreign.type().equals(field.type()))
                .orElse(field));
    }

    private void tryJoin(Join join, int index) {
        String relation = Integer.toString(index);
        Optional<List<Condition>> on = query.sources().get(index).on();
        List<Condition> left = new ArrayList<>(on.orElse(remaining));
        Map<Field, Field> pairs = new HashMap<>();
        for (Join.Key key : join.keys()) {
            String parent = aliases.inverse().get(key.foreign().alias());
            Optional<Field> foreign = parent == null ? Optional.empty() : find(left, parent, key.foreign());
            Optional<Field> primary = find(left, relation, key.primary());
            if (foreign.isEmpty() || primary.isEmpty() || !takeEquality(left, foreign.get(), primary.get())) {
                return;
            }
            pairs.put(primary.get(), foreign.get());
        }
        if (join.period().isPresent() && !takePeriod(left, join.period().get(), relation)) {
            return;
        }
        if (on.isEmpty()) {
            remaining.clear();
            remaining.addAll(left);
            inner.add(join.alias());
            foreignKeys.putAll(pairs);
        } else if (!left.stream().allMatch(condition -> query.where().contains(translate(condition, pairs)))) {
            // What else ON asks must be no more than WHERE already asks of the foreign key.
            return;
        }
        aliases.put(relation, join.alias());
    }

    private boolean takePeriod(List<Condition> conditions, Join.Period period, String relation) {
        Optional<Field> value = Optional.ofNullable(
                        aliases.inverse().get(period.value().alias()))
                .flatMap(parent -> find(conditions, parent, period.value()));
        Optional<Field> start = find(conditions, relation, period.start());
        Optional<Field> end = find(conditions, relation, period.end());
        return value.isPresent()
                && start.isPresent()
                && end.isPresent()
                && takeOrder(
                        conditions,
                        start.get(),
                        LESS_THAN_OR_EQUAL_OPERATOR_FUNCTION_NAME,
                        GREATER_THAN_OR_EQUAL_OPERATOR_FUNCTION_NAME,
                        value.get())
                && takeOrder(
                        conditions,
                        value.get(),
                        LESS_THAN_OPERATOR_FUNCTION_NAME,
                        GREATER_THAN_OPERATOR_FUNCTION_NAME,
                        end.get());
    }

    /** Removes the condition that one column is below another, whichever way round it is written. */
    private static boolean takeOrder(
            List<Condition> conditions, Field low, FunctionName below, FunctionName above, Field high) {
        return conditions.removeIf(condition -> condition.predicate().orElse(null) instanceof Expr.Apply apply
                && (apply.calls(below) || apply.calls(above))
                && Lists.transform(
                                apply.calls(below)
                                        ? apply.arguments()
                                        : apply.arguments().reversed(),
                                Exprs::unwiden)
                        .equals(List.of(low, high)));
    }

    private static Condition translate(Condition condition, Map<Field, Field> pairs) {
        return condition.replace(field -> pairs.getOrDefault(field, field));
    }

    private Optional<Field> find(List<Condition> conditions, String relation, Column column) {
        return Stream.concat(conditions.stream(), query.where().stream())
                .flatMap(condition -> condition.expression().fields())
                .filter(field -> field.relation().equals(relation)
                        && field.name().equals(column.name())
                        && field.type().getDisplayName().equals(column.type()))
                .findFirst();
    }

    /** Removes the equality of two columns. Trino has already dropped it if both equal the same constant. */
    private static boolean takeEquality(List<Condition> conditions, Field foreign, Field primary) {
        Optional<Set<Field>> pair = Optional.of(Set.of(foreign, primary));
        if (conditions.removeIf(
                condition -> condition.predicate().flatMap(Exprs::equalFields).equals(pair))) {
            return true;
        }
        Optional<Object> constant = constant(conditions, foreign);
        return constant.isPresent() && constant.equals(constant(conditions, primary));
    }

    private static Optional<Object> constant(List<Condition> conditions, Field field) {
        return conditions.stream()
                .filter(condition -> condition.expression().equals(field)
                        && condition.domain().isSingleValue())
                .map(condition -> condition.domain().getSingleValue())
                .findFirst();
    }
}
