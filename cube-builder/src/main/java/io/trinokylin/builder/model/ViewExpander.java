package io.trinokylin.builder.model;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static java.util.Locale.ENGLISH;

import com.google.common.collect.Maps;
import io.trino.sql.parser.SqlParser;
import io.trino.sql.tree.AliasedRelation;
import io.trino.sql.tree.Expression;
import io.trino.sql.tree.Identifier;
import io.trino.sql.tree.Query;
import io.trino.sql.tree.QuerySpecification;
import io.trino.sql.tree.Relation;
import io.trino.sql.tree.SingleColumn;
import io.trinokylin.builder.source.SourceCatalog;
import io.trinokylin.builder.source.TableInfo;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.model.Model;
import io.trinokylin.store.model.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Opens what a model names as a table. Trino replaces a view with its query before any connector sees it, so a view is
 * matched, built and checked for freshness as the table, the expressions and the filter that it stands for.
 */
record ViewExpander(SourceCatalog catalog) {
    private static final int MAX_DEPTH = 10;

    /**
     * A table, seen through any number of views.
     *
     * @param columns what each name stands for, over the qualified names of the table's columns
     * @param filters likewise
     */
    record Opened(
            TableInfo table,
            Map<String, Supplier<Expression>> columns,
            List<Expression> filters,
            List<Model.View> views) {}

    Opened open(TableName name, String alias) {
        return open(name, alias, 0);
    }

    private Opened open(TableName name, String alias, int depth) {
        Optional<SourceCatalog.View> view = catalog.view(name);
        if (view.isEmpty()) {
            TableInfo table = catalog.describe(name);
            return new Opened(
                    table,
                    Maps.toMap(table.types().keySet(), column -> () -> new Identifier(alias + "." + column, true)),
                    List.of(),
                    List.of());
        }
        QuerySpecification query = simpleQuery(name, view.get().sql());
        Relation from = query.getFrom().orElseThrow(() -> refusal(name, "reads no table"));
        if (!((from instanceof AliasedRelation aliased && aliased.getColumnNames() == null
                                ? aliased.getRelation()
                                : from)
                        instanceof io.trino.sql.tree.Table table)
                || depth == MAX_DEPTH) {
            throw new BadInputException(
                    "View %s joins, unnests or nests queries. Name the tables under it instead, with joins and computed_columns; queries on the view will then match"
                            .formatted(name));
        }
        List<String> parts = table.getName().getParts().reversed();
        if (!(parts.size() > 2 ? Optional.of(parts.get(2)) : view.get().catalog())
                .orElse(catalog.name())
                .equals(catalog.name())) {
            throw refusal(name, "reads from another catalog than " + catalog.name());
        }
        Opened inner = open(
                new TableName(
                        parts.size() > 1 ? parts.get(1) : view.get().schema().orElse(name.schema()), parts.getFirst()),
                alias,
                depth + 1);
        Scope scope = new Scope(catalog);
        scope.putTable(
                from instanceof AliasedRelation aliased
                        ? aliased.getAlias().getValue().toLowerCase(ENGLISH)
                        : parts.getFirst(),
                inner.table().columns(alias, ""),
                inner.columns());

        List<Supplier<Expression>> selected = query.getSelect().getSelectItems().stream()
                .flatMap(item -> item instanceof SingleColumn column
                        ? Stream.<Supplier<Expression>>of(() -> scope.resolve(column.getExpression()))
                        : inner.columns().values().stream())
                .toList();
        if (selected.size() != view.get().columns().size()) {
            throw new BadInputException("View %s no longer fits the table under it. Create it again".formatted(name));
        }
        return new Opened(
                inner.table(),
                IntStream.range(0, selected.size())
                        .boxed()
                        .collect(toImmutableMap(view.get().columns()::get, selected::get)),
                Stream.concat(inner.filters().stream(), query.getWhere().map(scope::resolve).stream())
                        .toList(),
                Stream.concat(
                                inner.views().stream(),
                                Stream.of(new Model.View(name, view.get().sql())))
                        .toList());
    }

    private static QuerySpecification simpleQuery(TableName name, String sql) {
        if (!(new SqlParser().createStatement(sql) instanceof Query query)
                || query.getWith().isPresent()
                || !(query.getQueryBody() instanceof QuerySpecification body)) {
            throw refusal(name, "is not one plain SELECT");
        }
        if (body.getGroupBy().isPresent()
                || body.getHaving().isPresent()
                || body.getSelect().isDistinct()) {
            throw refusal(name, "aggregates its rows");
        }
        if (query.getLimit().isPresent()
                || body.getLimit().isPresent()
                || query.getOffset().isPresent()
                || body.getOffset().isPresent()) {
            throw refusal(name, "has a LIMIT or an OFFSET");
        }
        return body;
    }

    private static BadInputException refusal(TableName name, String why) {
        return new BadInputException(
                "View %s %s, so no query on it could ever match a cube. Model the table under it instead"
                        .formatted(name, why));
    }
}
