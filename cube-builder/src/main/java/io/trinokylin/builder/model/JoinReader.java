package io.trinokylin.builder.model;

import static java.util.Comparator.comparingLong;

import com.google.common.collect.Sets;
import io.trino.sql.ExpressionFormatter;
import io.trino.sql.tree.Expression;
import io.trino.sql.util.AstUtils;
import io.trinokylin.builder.source.SourceCatalog;
import io.trinokylin.builder.yaml.YamlValue;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.Ids;
import io.trinokylin.store.model.Join;
import io.trinokylin.store.model.Model;
import io.trinokylin.store.model.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads a model's tables and joins into its scope. A view that joins adds a join for each further table. */
final class JoinReader {
    /** Marks the columns of a table, until its condition gives its join an id. */
    private static final String PENDING = "?";

    /**
     * How to make a join.
     *
     * @param strategy absent for a join inside a view, whose table's keys and size then decide
     */
    private record Options(Join.Kind kind, Optional<Join.Strategy> strategy, boolean frozen) {}

    private final SourceCatalog catalog;
    private final Scope scope;
    private final long maxLookupRows;
    private final Set<String> placed = new HashSet<>();
    private final List<Join> joins = new ArrayList<>();
    private final List<Expression> filters = new ArrayList<>();
    private final Set<Model.View> views = new LinkedHashSet<>();
    private final Map<TableName, Long> rows = new HashMap<>();
    private Optional<TableName> fact = Optional.empty();

    JoinReader(SourceCatalog catalog, Scope scope, long maxLookupRows) {
        this.catalog = catalog;
        this.scope = scope;
        this.maxLookupRows = maxLookupRows;
    }

    List<Join> joins() {
        return joins;
    }

    /** Returns the views' filters that the model's own must include. */
    List<Expression> filters() {
        return filters;
    }

    List<Model.View> views() {
        return List.copyOf(views);
    }

    /**
     * Returns the fact table. Of a view's tables it is the one with the most rows, unless a left join brings that in.
     */
    Optional<ViewExpander.Part> readFact(YamlValue table, YamlValue alias) {
        return open(table, alias)
                .flatMap(opened -> incompleteUnless(table.attempt(() -> {
                    ViewExpander.Part root = opened.tables().stream()
                            .filter(part -> part.on().isEmpty() && !part.toOne())
                            .max(comparingLong(part -> rows(part.table().name())))
                            .orElseThrow(() -> new BadInputException(
                                    "The view removes duplicate rows with DISTINCT. Model the table under it instead"));
                    scope.putColumns(root.alias(), root.table().columns(root.alias(), ""));
                    placed.add(root.alias());
                    fact = Optional.of(root.table().name());
                    joinAll(opened, opened.filters(), new Options(Join.Kind.INNER, Optional.empty(), false));
                    return root;
                })));
    }

    private long rows(TableName table) {
        return rows.computeIfAbsent(table, catalog::rows);
    }

    private <T> Optional<T> incompleteUnless(Optional<T> result) {
        if (result.isEmpty()) {
            scope.markIncomplete();
        }
        return result;
    }

    private Optional<ViewExpander.Opened> open(YamlValue table, YamlValue alias) {
        return incompleteUnless(table.as(Names::table)
                .flatMap(name -> (alias.present()
                                ? alias.as(Names::plain)
                                : Optional.of(name.name().replace('.', '_')))
                        .flatMap(chosen -> table.attempt(() -> {
                            if (scope.hasAlias(chosen)) {
                                throw new BadInputException(
                                        "Another table is already called %s. Give this one a line like: alias: %s_2"
                                                .formatted(chosen, chosen));
                            }
                            ViewExpander.Opened opened = new ViewExpander(catalog).open(name, chosen, scope::hasAlias);
                            scope.putNames(chosen, opened.columns());
                            opened.tables()
                                    .forEach(part -> scope.putColumns(
                                            part.alias(), part.table().columns(part.alias(), PENDING)));
                            views.addAll(opened.views());
                            return opened;
                        }))));
    }

    void readJoin(YamlValue item) {
        Function<String, YamlValue> field =
                item.fields("table", "alias", "type", "condition", "relation", "precompute", "snapshot", "attributes");
        Join.Kind kind = field.apply("type")
                .choice(Map.of("inner", Join.Kind.INNER, "left", Join.Kind.LEFT))
                .orElse(Join.Kind.INNER);
        boolean frozen = field.apply("attributes")
                .choice(Map.of("current", false, "as_built", true))
                .orElse(false);
        Join.Strategy strategy = strategy(field);
        YamlValue condition = field.apply("condition").required("sales.store_id = store.id");
        open(field.apply("table").required("shop.store"), field.apply("alias")).ifPresent(opened -> {
            Options options = new Options(kind, Optional.of(strategy), frozen);
            Scope.read(condition, sql -> {
                List<Expression> terms = JoinTerms.resolve(scope, Scope.parse(sql));
                if (opened.tables().size() > 1) {
                    joinAll(
                            opened,
                            Stream.concat(terms.stream(), opened.filters().stream())
                                    .toList(),
                            options);
                } else if (kind == Join.Kind.INNER && strategy != Join.Strategy.AT_QUERY) {
                    join(opened.tables().getFirst(), terms, options);
                    filters.addAll(opened.filters());
                } else {
                    join(
                            opened.tables().getFirst(),
                            Stream.concat(terms.stream(), opened.filters().stream())
                                    .toList(),
                            options);
                }
                return opened;
            });
            opened.tables().forEach(part -> placed.add(part.alias()));
        });
    }

    private static Join.Strategy strategy(Function<String, YamlValue> field) {
        boolean toMany = field.apply("relation")
                .choice(Map.of(
                        "to_one",
                        false,
                        "many_to_one",
                        false,
                        "one_to_one",
                        false,
                        "to_many",
                        true,
                        "one_to_many",
                        true,
                        "many_to_many",
                        true))
                .orElse(false);
        boolean snapshot = field.apply("snapshot").flag(true);
        if (field.apply("precompute").flag(true)) {
            if (toMany) {
                return Join.Strategy.TO_MANY;
            }
            return snapshot ? Join.Strategy.SNAPSHOT : Join.Strategy.DIRECT;
        }
        if (toMany || !snapshot) {
            field.apply("precompute")
                    .problem(
                            "A join that is not precomputed needs a snapshot with a unique key. Leave this table out of the model, and make its foreign key a dimension");
        }
        return Join.Strategy.AT_QUERY;
    }

    /**
     * Joins a view's tables, each as soon as a key leads to it. The options' strategy is that of the first. What no
     * join takes of the conditions filters the model.
     */
    private void joinAll(ViewExpander.Opened view, List<Expression> conditions, Options options) {
        List<ViewExpander.Part> pending = new ArrayList<>(view.tables().stream()
                .filter(part -> !placed.contains(part.alias()))
                .toList());
        List<Expression> open = new ArrayList<>(conditions.stream()
                .flatMap(condition ->
                        view.tables().size() > 1 ? AstUtils.extractConjuncts(condition).stream() : Stream.of(condition))
                .toList());
        Optional<Join.Strategy> strategy = options.strategy();
        while (!pending.isEmpty()) {
            ViewExpander.Part next = pending.stream()
                    .filter(part -> isReached(part, open))
                    .findFirst()
                    .orElseThrow(() -> new BadInputException(
                            "The view joins %s on no equality with its other tables. Model its fact table instead, with the columns of that join as dimensions"
                                    .formatted(pending.getFirst().table().name())));
            Join.Kind kind = next.on().isPresent() ? Join.Kind.LEFT : options.kind();
            List<Expression> terms = next.on().orElseGet(() -> termsOf(next, open, kind));
            join(next, terms, new Options(kind, strategy, options.frozen()));
            open.removeAll(next.on().isPresent() ? List.of() : terms);
            pending.remove(next);
            strategy = strategy.filter(Join.Strategy.AT_QUERY::equals);
        }
        if (!open.isEmpty() && options.kind() == Join.Kind.LEFT) {
            throw new BadInputException(
                    "No left join can hold the condition %s. Make the join an inner one, or name the view's tables instead"
                            .formatted(ExpressionFormatter.formatExpression(open.getFirst())));
        }
        filters.addAll(open);
    }

    /** Returns whether a term reads a table, and otherwise only those that have been joined. */
    private boolean belongsTo(ViewExpander.Part table, Expression term) {
        return Sets.difference(scope.aliasesIn(term), placed).equals(Set.of(table.alias()));
    }

    private boolean isKeyOf(ViewExpander.Part table, Expression term) {
        return belongsTo(table, term)
                && JoinTerms.isEquality(term)
                && scope.aliasesIn(term).size() > 1;
    }

    private boolean isReached(ViewExpander.Part table, List<Expression> conditions) {
        return table.on().orElse(conditions).stream().anyMatch(term -> isKeyOf(table, term))
                && table.on().orElse(List.of()).stream()
                        .allMatch(term -> belongsTo(table, term) || placed.containsAll(scope.aliasesIn(term)));
    }

    /** An inner join leaves to the model's filter what is neither a key, a period nor a filter of its table. */
    private List<Expression> termsOf(ViewExpander.Part table, List<Expression> conditions, Join.Kind kind) {
        List<Expression> terms =
                conditions.stream().filter(term -> belongsTo(table, term)).toList();
        try {
            JoinTerms.of(scope, table.alias(), terms);
            return terms;
        } catch (BadInputException _) {
            return terms.stream()
                    .filter(term -> kind == Join.Kind.LEFT
                            || isKeyOf(table, term)
                            || scope.aliasesIn(term).size() == 1)
                    .toList();
        }
    }

    private void join(ViewExpander.Part table, List<Expression> condition, Options options) {
        TableName name = table.table().name();
        JoinTerms unnamed = JoinTerms.of(scope, table.alias(), condition);
        Join.Strategy strategy = options.strategy()
                .orElseGet(() -> strategyInView(of(PENDING, table, unnamed, options, Join.Strategy.DIRECT)));
        String id = Ids.digest(Stream.concat(Stream.of(name.sql(), strategy.name()), unnamed.signature())
                .toList());
        scope.putColumns(table.alias(), table.table().columns(table.alias(), id));
        placed.add(table.alias());
        Join join = of(id, table, JoinTerms.of(scope, table.alias(), condition), options, strategy);
        if (join.precomputed()) {
            scope.checkPrecomputed(join.columns().toList());
        } else {
            scope.markQueryTime(table.alias());
        }
        if (!join.derivable()) {
            scope.markUnderivable(table.alias());
        }
        check(join, table);
        joins.add(join);
    }

    private static Join of(
            String id, ViewExpander.Part table, JoinTerms terms, Options options, Join.Strategy strategy) {
        return new Join(
                id,
                table.alias(),
                table.table().name(),
                options.kind(),
                terms.keys(),
                terms.period(),
                terms.filter(),
                strategy,
                options.frozen());
    }

    private Join.Strategy strategyInView(Join join) {
        if (!catalog.isUnique(join)) {
            return Join.Strategy.TO_MANY;
        }
        return rows(join.table()) > maxLookupRows ? Join.Strategy.DIRECT : Join.Strategy.SNAPSHOT;
    }

    private void check(Join join, ViewExpander.Part table) {
        if (!join.precomputed() && !join.derivable()) {
            throw new BadInputException("A join on a period, or on an expression of the lookup, must be precomputed");
        }
        if (table.toOne() && join.strategy() == Join.Strategy.TO_MANY) {
            throw new BadInputException(
                    "The view reads %s through DISTINCT, IN or a nested join, and its key is not unique. Model the view's fact table instead, with the columns of that join as dimensions"
                            .formatted(join.table()));
        }
        if (joins.stream().anyMatch(other -> other.id().equals(join.id()))) {
            throw new BadInputException(
                    "%s is already joined on this condition. Keep one of the two joins".formatted(join.table()));
        }
        if (!join.snapshotted() && fact.equals(Optional.of(join.table()))) {
            throw new BadInputException(
                    "The fact table can be joined to itself only through a snapshot, with a unique key");
        }
    }
}
