package io.trinokylin.plugin.match;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.BiMap;
import com.google.common.collect.HashBiMap;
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
import org.jspecify.annotations.Nullable;

/** Assigns each table of a query to a join of a model, starting from the fact table. */
final class JoinMatcher {
    private final StarQuery query;
    private final Model model;
    private final BiMap<String, String> aliases = HashBiMap.create();
    private final Set<String> inner = new HashSet<>();
    private final List<Condition> remaining;
    /** A lookup's key column and the foreign key that an inner join makes it equal to. */
    private final Map<Field, Field> foreignKeys = new HashMap<>();

    /** By relation, what a left join's condition asks beyond the model's. */
    private final Map<String, List<Expr>> residuals = new HashMap<>();

    private Assumptions assumptions = Assumptions.NONE;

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
        for (Condition condition : remaining) {
            if (condition.demandsOneRow()
                    && condition.expression().fields().noneMatch(field -> isToOne(aliases.get(field.relation())))) {
                throw new NoMatch(
                        NoMatch.Stage.JOINS,
                        "a subquery of distinct rows must be on a lookup that is joined to one row");
            }
        }
        Map<String, Expr> guards = new HashMap<>();
        Binding names = new Binding(aliases, inner, List.of(), guards, assumptions);
        List<Condition> inherited = guard(names, guards);
        return names.with(Condition.merge(Stream.concat(
                remaining.stream()
                        .filter(condition -> !condition.demandsOneRow())
                        .map(condition -> onForeignKey(condition).replace(names::rename)),
                inherited.stream())));
    }

    private boolean isToOne(@Nullable String alias) {
        return !model.joins(join -> join.alias().equals(alias) && join.strategy() != Join.Strategy.TO_MANY)
                .isEmpty();
    }

    /**
     * Fills in the guards of the left joins. A lookup that hangs from a guarded one has no match where that has none.
     * Returns the conditions that this makes of inner joins.
     */
    private List<Condition> guard(Binding names, Map<String, Expr> guards) throws NoMatch {
        List<Condition> conditions = new ArrayList<>();
        Set<String> later = new HashSet<>(aliases.values());
        later.remove(model.factAlias());
        for (Join join : names.joins(model)) {
            List<Expr> parents = join.columns()
                    .map(Column::alias)
                    .distinct()
                    .flatMap(alias -> Stream.ofNullable(guards.get(alias)))
                    .toList();
            List<Expr> own = residuals.getOrDefault(aliases.inverse().get(join.alias()), List.of());
            later.remove(join.alias());
            boolean plain = join.period().isEmpty()
                    && join.strategy() != Join.Strategy.TO_MANY
                    && join.foreignKey().stream().allMatch(key -> key.asColumn().isPresent());
            if ((!parents.isEmpty() && !plain)
                    || own.stream()
                            .flatMap(Expr::fields)
                            .anyMatch(field -> residuals.size() > 1 && later.contains(aliases.get(field.relation())))) {
                throw new NoMatch(
                        NoMatch.Stage.JOINS, "the join to %s depends on a lookup that the query filters", join.table());
            }
            List<Expr> all = Stream.concat(parents.stream(), own.stream().map(term -> term.replace(names::rename)))
                    .toList();
            if (inner.contains(join.alias())) {
                all.forEach(parent -> conditions.add(Condition.isTrue(parent)));
            } else if (!all.isEmpty()) {
                guards.put(join.alias(), Exprs.and(all));
            }
        }
        return conditions;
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
        Map<String, String> trial = new HashMap<>(aliases);
        trial.put(relation, join.alias());
        JoinCondition condition = new JoinCondition(on.orElse(remaining), trial);
        if (!condition.take(join)) {
            return;
        }
        if (on.isEmpty()) {
            remaining.clear();
            remaining.addAll(condition.rest());
            inner.add(join.alias());
            foreignKeys.putAll(condition.foreignKeys());
        } else {
            // What WHERE already asks of the foreign key changes nothing.
            List<Condition> beyond = condition.rest().stream()
                    .filter(other -> !query.where()
                            .contains(other.replace(
                                    field -> condition.foreignKeys().getOrDefault(field, field))))
                    .toList();
            if (!beyond.isEmpty()
                    && (join.strategy() == Join.Strategy.TO_MANY
                            || !beyond.stream()
                                    .allMatch(other -> other.toPredicate().isPresent()))) {
                return;
            }
            beyond.stream()
                    .filter(other -> !other.demandsOneRow())
                    .forEach(other -> residuals
                            .computeIfAbsent(relation, _ -> new ArrayList<>())
                            .add(other.toPredicate().orElseThrow()));
        }
        assumptions = assumptions.and(condition.assumptions());
        aliases.put(relation, join.alias());
    }
}
