package io.trinokylin.builder.model;

import io.trino.sql.ExpressionFormatter;
import io.trino.sql.tree.ComparisonPredicate;
import io.trino.sql.tree.Expression;
import io.trino.sql.tree.Predicated;
import io.trino.sql.util.AstUtils;
import io.trinokylin.builder.source.SourceCatalog;
import io.trinokylin.builder.source.TableInfo;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.Ids;
import io.trinokylin.store.model.Column;
import io.trinokylin.store.model.Join;
import io.trinokylin.store.model.TableName;
import io.trinokylin.store.yaml.YamlValue;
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

    record Aliased(String alias, TableName name, TableInfo info) {}

    private final SourceCatalog catalog;
    private final Scope scope;
    private final Set<String> ids = new HashSet<>();

    JoinReader(SourceCatalog catalog, Scope scope) {
        this.catalog = catalog;
        this.scope = scope;
    }

    Optional<Aliased> addTable(YamlValue table, YamlValue alias, String origin) {
        Optional<Aliased> added = table.as(text -> catalog.describe(Names.table(text)))
                .flatMap(info -> {
                    Optional<String> name = alias.present()
                            ? alias.as(Names::plain)
                            : Optional.of(info.name().name().replace('.', '_'));
                    return name.flatMap(chosen -> table.attempt(() -> {
                        if (scope.hasAlias(chosen)) {
                            throw new BadInputException(
                                    "Another table is already called %s. Give this one a line like: alias: %s_2"
                                            .formatted(chosen, chosen));
                        }
                        scope.putTable(chosen, info.columns(chosen, origin));
                        return new Aliased(chosen, info.name(), info);
                    }));
                });
        if (added.isEmpty()) {
            scope.markIncomplete();
        }
        return added;
    }

    Optional<Join> read(YamlValue item) {
        Function<String, YamlValue> field = item.fields("table", "alias", "type", "condition", "attributes");
        Join.Kind kind = field.apply("type")
                .choice(Map.of("inner", Join.Kind.INNER, "left", Join.Kind.LEFT))
                .orElse(Join.Kind.INNER);
        boolean frozen = field.apply("attributes")
                .choice(Map.of("current", false, "as_built", true))
                .orElse(false);
        YamlValue condition = field.apply("condition").required("sales.store_id = store.id");
        return addTable(field.apply("table").required("shop.store"), field.apply("alias"), PENDING)
                .flatMap(table -> {
                    Optional<List<Join.Key>> keys = Scope.read(
                            condition,
                            sql -> AstUtils.extractConjuncts(Scope.parse(sql)).stream()
                                    .map(part -> key(part, table.alias()))
                                    .distinct()
                                    .toList());
                    String id = Ids.digest(Stream.concat(
                                    Stream.of(table.name().sql()),
                                    keys.orElse(List.of()).stream()
                                            .map(key -> key.foreign().id() + "="
                                                    + key.primary().name() + " "
                                                    + key.primary().type())
                                            .sorted())
                            .toList());
                    scope.putTable(table.alias(), table.info().columns(table.alias(), id));
                    if (keys.isPresent() && !ids.add(id)) {
                        condition.problem("%s is already joined on this condition. Keep one of the two joins"
                                .formatted(table.name()));
                    }
                    return keys.map(pairs -> new Join(
                            id,
                            table.alias(),
                            table.name(),
                            kind,
                            pairs.stream()
                                    .map(key -> new Join.Key(
                                            key.foreign(),
                                            new Column(
                                                    table.alias(),
                                                    key.primary().name(),
                                                    key.primary().type(),
                                                    id)))
                                    .toList(),
                            frozen));
                });
    }

    private Join.Key key(Expression part, String alias) {
        String sql = ExpressionFormatter.formatExpression(part);
        if (!(part instanceof Predicated test
                && test.getPredicate() instanceof ComparisonPredicate comparison
                && comparison.getOperator() == ComparisonPredicate.Operator.EQUAL)) {
            throw new BadInputException(
                    "%s is not an equality of two columns. Write a condition like: a.x = b.x AND a.y = b.y"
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
        return right.alias().equals(alias) ? new Join.Key(left, right) : new Join.Key(right, left);
    }

    private static String family(String type) {
        return type.replaceAll("^(tinyint|smallint|bigint)$", "integer").replaceAll("^varchar.*", "varchar");
    }
}
