package io.trinokylin.plugin.match;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableBiMap;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import io.trinokylin.plugin.expr.Condition;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.expr.Expr.Field;
import io.trinokylin.plugin.expr.Exprs;
import io.trinokylin.plugin.query.NoMatch;
import io.trinokylin.plugin.query.StarQuery;
import io.trinokylin.plugin.source.Partitioning;
import io.trinokylin.store.model.Join;
import io.trinokylin.store.model.Model;
import io.trinokylin.store.model.TableName;
import io.trinokylin.store.time.TimeRange;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A query's tables as a model's. Its columns' relations are the model's aliases.
 *
 * @param aliases by the query's relation
 * @param inner the aliases that the query joins so that unmatched rows drop out
 * @param conditions the query's, less those that make the joins
 * @param guards by alias, what a left join asks of a match beyond the model's condition. Where that is not true, the
 *     query sees NULL in the lookup's columns
 */
public record Binding(
        Map<String, String> aliases,
        Set<String> inner,
        List<Condition> conditions,
        Map<String, Expr> guards,
        Assumptions assumptions) {

    /** Returns a binding that only renames tables. */
    public static Binding ofNames(Map<String, String> aliases) {
        return new Binding(aliases, Set.of(), List.of(), Map.of(), Assumptions.NONE);
    }
    /** Finds the way in which a query joins some of a model's tables as the model does. */
    public static Binding of(StarQuery query, Model model) throws NoMatch {
        return of(query, model, JoinMatcher::bind);
    }

    /**
     * Returns every way, or fails if there is none. A model may join one table in several ways, and the query's
     * condition may include more than one of them.
     */
    public static List<Binding> all(StarQuery query, Model model) throws NoMatch {
        Set<Binding> bindings = new LinkedHashSet<>(List.of(of(query, model)));
        for (Join omitted : model.joins(join ->
                model.joins(other -> other.table().equals(join.table())).size() > 1)) {
            try {
                bindings.add(of(query, model, matcher -> matcher.bindWithout(omitted)));
            } catch (NoMatch _) {
                // The query needs that join.
            }
        }
        return List.copyOf(bindings);
    }

    /** Binds as if the model also had the query's other equi-joins, and adds those to a list. */
    public static Binding adding(StarQuery query, Model model, List<MissingJoin> joins) throws NoMatch {
        return of(query, model, matcher -> matcher.bindAdding(joins));
    }

    /** A join that a model lacks, with the pairs of columns that are equal. */
    public record MissingJoin(TableName table, List<List<Field>> equalities) {}

    /** Binds the other tables, given the fact table. */
    private interface Binder {
        Binding bind(JoinMatcher matcher) throws NoMatch;
    }

    private static Binding of(StarQuery query, Model model, Binder binder) throws NoMatch {
        NoMatch failure = new NoMatch(
                NoMatch.Stage.JOINS,
                "its fact table %s is on the optional side of a join that cannot be made after aggregating",
                model.fact());
        for (int fact = 0; fact < query.sources().size(); fact++) {
            StarQuery.Table source = query.sources().get(fact);
            if (source.table().equals(model.fact()) && source.on().isEmpty()) {
                try {
                    return binder.bind(new JoinMatcher(query, model, fact));
                } catch (NoMatch e) {
                    failure = e;
                }
            }
        }
        throw failure;
    }

    /** Returns a column of the query over the model's aliases. */
    public Expr rename(Field field) {
        Field named = new Field(requireNonNull(aliases.get(field.relation())), field.name(), field.type());
        Expr guard = guards.get(named.relation());
        return guard == null ? named : Exprs.when(guard, named);
    }

    public List<Join> joins(Model model) {
        return model.joins().stream()
                .filter(join -> aliases.containsValue(join.alias()))
                .toList();
    }

    /** Returns the query's table that an alias of the model stands for. */
    public StarQuery.Table table(StarQuery query, String alias) {
        return query.sources()
                .get(Integer.parseInt(
                        requireNonNull(ImmutableBiMap.copyOf(aliases).inverse().get(alias))));
    }

    public Binding filter(List<Condition> more) {
        return with(Condition.merge(Stream.concat(conditions.stream(), more.stream())));
    }

    Binding with(List<Condition> others) {
        return new Binding(aliases, inner, others, guards, assumptions);
    }

    /** Returns the partitions of the fact table that the query can see. */
    public TupleDomain<String> partitions(Model model, Partitioning partitioning) {
        Map<String, Domain> domains = new HashMap<>();
        for (Condition condition : conditions) {
            if (condition.expression() instanceof Field field
                    && field.relation().equals(model.factAlias())
                    && partitioning.keys().containsKey(field.name())) {
                domains.put(field.name(), condition.domain());
            }
        }
        return TupleDomain.withColumnDomains(domains);
    }

    /** Returns whether the query may see rows of a range or, given none, undated rows. */
    public boolean mayMatch(Model model, Partitioning partitioning, Optional<TimeRange> range) {
        // A partition whose value is no time is undated, even if that value sorts among the times.
        return model.time().stream()
                .filter(axis -> range.isPresent()
                        || !partitioning.keys().containsKey(axis.column().name()))
                .allMatch(axis -> conditions.stream()
                        .allMatch(condition ->
                                !(condition.expression() instanceof Field field && Routes.is(field, axis.column()))
                                        || condition.domain().overlaps(TimeDomains.of(axis, range, field.type()))));
    }
}
