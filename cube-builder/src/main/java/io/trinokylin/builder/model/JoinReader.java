package io.trinokylin.builder.model;

import com.google.common.collect.Lists;
import io.trino.sql.ExpressionFormatter;
import io.trino.sql.tree.ComparisonPredicate;
import io.trino.sql.tree.Expression;
import io.trino.sql.tree.Predicated;
import io.trino.sql.util.AstUtils;
import io.trinokylin.builder.source.SourceCatalog;
import io.trinokylin.builder.yaml.YamlValue;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.Ids;
import io.trinokylin.store.model.Column;
import io.trinokylin.store.model.Join;
import io.trinokylin.store.model.TableName;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads a model's tables and joins into its scope. */
final class JoinReader {
    /** Marks the columns of the table being joined, until its condition gives the join an id. */
    private static final String PENDING = "?";

    record Aliased(String alias, ViewExpander.Opened opened) {
        TableName name() {
            return opened.table().name();
        }
    }

    /** A comparison of a column of an earlier table with one of the joined table, in that order. */
    private record Term(Column foreign, ComparisonPredicate.Operator operator, Column own) {}

    private final ViewExpander expander;
    private final Scope scope;
    private final Set<String> ids = new HashSet<>();
    private final List<Aliased> tables = new ArrayList<>();

    JoinReader(SourceCatalog catalog, Scope scope) {
        this.expander = new ViewExpander(catalog);
        this.scope = scope;
    }

    List<Aliased> tables() {
        return tables;
    }

    Optional<Aliased> addTable(YamlValue table, YamlValue alias, String origin) {
        Optional<Aliased> added = table.as(Names::table)
                .flatMap(name -> (alias.present()
                                ? alias.as(Names::plain)
                                : Optional.of(name.name().replace('.', '_')))
                        .flatMap(chosen -> table.attempt(() -> {
                            if (scope.hasAlias(chosen)) {
                                throw new BadInputException(
                                        "Another table is already called %s. Give this one a line like: alias: %s_2"
                                                .formatted(chosen, chosen));
                            }
                            Aliased aliased = new Aliased(chosen, expander.open(name, chosen));
                            put(aliased, origin);
                            return aliased;
                        })));
        added.ifPresentOrElse(tables::add, scope::markIncomplete);
        return added;
    }

    private void put(Aliased table, String origin) {
        scope.putTable(
                table.alias(),
                table.opened().table().columns(table.alias(), origin),
                table.opened().columns());
    }

    Optional<Join> read(YamlValue item) {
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
        return addTable(field.apply("table").required("shop.store"), field.apply("alias"), PENDING)
                .flatMap(table -> {
                    Optional<List<Term>> terms = Scope.read(
                            condition,
                            sql -> check(
                                    AstUtils.extractConjuncts(Scope.parse(sql)).stream()
                                            .map(part -> term(part, table.alias()))
                                            .distinct()
                                            .toList(),
                                    strategy));
                    String id = Ids.digest(Stream.concat(
                                    Stream.of(table.name().sql(), strategy.name()),
                                    terms.orElse(List.of()).stream()
                                            .map(term -> term.foreign().id()
                                                    + term.operator().getValue()
                                                    + term.own().name() + " "
                                                    + term.own().type())
                                            .sorted())
                            .toList());
                    put(table, id);
                    if (strategy == Join.Strategy.AT_QUERY) {
                        scope.markQueryTime(table.alias());
                    }
                    if (terms.isPresent() && !ids.add(id)) {
                        condition.problem("%s is already joined on this condition. Keep one of the two joins"
                                .formatted(table.name()));
                    }
                    if (!table.opened().filters().isEmpty()
                            && (kind == Join.Kind.LEFT || strategy == Join.Strategy.AT_QUERY)) {
                        field.apply("table")
                                .problem(
                                        "A view with a WHERE can be a lookup only in a precomputed inner join. Name the table under it instead");
                    }
                    Join join = join(id, table, kind, terms.orElse(List.of()), strategy, frozen);
                    if (!join.snapshotted()
                            && table.name().equals(tables.getFirst().name())) {
                        field.apply("table")
                                .problem(
                                        "The fact table can be joined to itself only through a snapshot, with a unique key");
                    }
                    if (!join.derivable()) {
                        scope.markUnderivable(table.alias());
                    }
                    return terms.map(_ -> join);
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

    private static Join join(
            String id, Aliased table, Join.Kind kind, List<Term> terms, Join.Strategy strategy, boolean frozen) {
        Function<Term, Column> own =
                term -> new Column(table.alias(), term.own().name(), term.own().type(), id);
        List<Term> starts = with(terms, ComparisonPredicate.Operator.GREATER_THAN_OR_EQUAL);
        Optional<Join.Period> period = starts.stream()
                .findFirst()
                .map(start -> new Join.Period(
                        start.foreign(),
                        own.apply(start),
                        own.apply(with(terms, ComparisonPredicate.Operator.LESS_THAN)
                                .getFirst())));
        return new Join(
                id,
                table.alias(),
                table.name(),
                kind,
                with(terms, ComparisonPredicate.Operator.EQUAL).stream()
                        .map(term -> new Join.Key(term.foreign(), own.apply(term)))
                        .toList(),
                period,
                strategy,
                frozen);
    }

    private static List<Term> with(List<Term> terms, ComparisonPredicate.Operator operator) {
        return terms.stream().filter(term -> term.operator() == operator).toList();
    }

    private List<Term> check(List<Term> terms, Join.Strategy strategy) {
        int equalities = with(terms, ComparisonPredicate.Operator.EQUAL).size();
        List<Column> starts =
                Lists.transform(with(terms, ComparisonPredicate.Operator.GREATER_THAN_OR_EQUAL), Term::foreign);
        boolean period = terms.size() == equalities + 2
                && starts.size() == 1
                && starts.equals(Lists.transform(with(terms, ComparisonPredicate.Operator.LESS_THAN), Term::foreign));
        if (equalities == 0 || (terms.size() > equalities && !period)) {
            throw new BadInputException(
                    "A condition needs an equality, and may add one period, like: a.id = b.id AND a.day >= b.valid_from AND a.day < b.valid_to");
        }
        if (strategy != Join.Strategy.AT_QUERY) {
            scope.checkPrecomputed(Lists.transform(terms, Term::foreign));
        } else if (period) {
            throw new BadInputException("A join on a period must be precomputed");
        }
        return terms;
    }

    private Term term(Expression part, String alias) {
        String sql = ExpressionFormatter.formatExpression(part);
        if (!(part instanceof Predicated test && test.getPredicate() instanceof ComparisonPredicate comparison)) {
            throw new BadInputException(
                    "%s is not a comparison of two columns. Write a condition like: a.x = b.x AND a.y = b.y"
                            .formatted(sql));
        }
        Column left = scope.column(test.getValue());
        Column right = scope.column(comparison.getRight());
        if (left.alias().equals(alias) == right.alias().equals(alias)) {
            throw new BadInputException(
                    "%s must compare a column of %s with a column of an earlier table".formatted(sql, alias));
        }
        if (!family(left.type()).equals(family(right.type()))) {
            throw new BadInputException(
                    "%s compares %s with %s. A join needs two integers, two varchars or two columns of one type"
                            .formatted(sql, left.type(), right.type()));
        }
        if (left.type().matches("real|double|(array|map|row).*|.*with time zone")) {
            throw new BadInputException("%s joins on %s, in which different values can be equal. Join on an exact type"
                    .formatted(sql, left.type()));
        }
        return right.alias().equals(alias)
                ? new Term(left, comparison.getOperator(), right)
                : new Term(right, comparison.getOperator().flip(), left);
    }

    private static String family(String type) {
        return type.replaceAll("^(tinyint|smallint|bigint)$", "integer").replaceAll("^varchar.*", "varchar");
    }
}
