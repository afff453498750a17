package io.trinokylin.plugin.match;

import static java.util.Objects.requireNonNull;

import io.trinokylin.plugin.expr.Condition;
import io.trinokylin.plugin.expr.Expr.Field;
import io.trinokylin.plugin.query.StarQuery;
import io.trinokylin.store.model.Join;
import io.trinokylin.store.model.Model;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A query's tables as a model's. Its columns' relations are the model's aliases.
 *
 * @param aliases by the query's relation
 * @param inner the aliases that the query joins so that unmatched rows drop out
 * @param conditions the query's, less those that make the joins
 */
public record Binding(Map<String, String> aliases, Set<String> inner, List<Condition> conditions) {
    /** Finds the way in which a query joins some of a model's tables as the model does. */
    public static Binding of(StarQuery query, Model model) throws NoMatch {
        return of(query, model, JoinMatcher::bind);
    }

    /** Returns every way, or fails if there is none. A model may join one table in several ways, and the query's condition may include more than one of them. */
    static List<Binding> all(StarQuery query, Model model) throws NoMatch {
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

    /** Binds the other tables, given the fact table. */
    interface Binder {
        Binding bind(JoinMatcher matcher) throws NoMatch;
    }

    static Binding of(StarQuery query, Model model, Binder binder) throws NoMatch {
        NoMatch failure =
                new NoMatch(NoMatch.Stage.JOINS, "its fact table %s is on the outer side of a join", model.fact());
        for (int fact = 0; fact < query.sources().size(); fact++) {
            StarQuery.Source source = query.sources().get(fact);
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

    public Field rename(Field field) {
        return new Field(requireNonNull(aliases.get(field.relation())), field.name(), field.type());
    }

    public List<Join> joins(Model model) {
        return model.joins().stream()
                .filter(join -> aliases.containsValue(join.alias()))
                .toList();
    }
}
