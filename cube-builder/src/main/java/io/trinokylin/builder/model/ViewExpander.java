package io.trinokylin.builder.model;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static java.util.Locale.ENGLISH;

import io.trino.sql.parser.SqlParser;
import io.trino.sql.tree.AliasedRelation;
import io.trino.sql.tree.Expression;
import io.trino.sql.tree.Query;
import io.trino.sql.tree.QuerySpecification;
import io.trino.sql.tree.Relation;
import io.trino.sql.tree.SingleColumn;
import io.trino.sql.util.AstUtils;
import io.trinokylin.builder.source.SourceCatalog;
import io.trinokylin.builder.source.TableInfo;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.model.Model;
import io.trinokylin.store.model.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Opens what a model names as a table. Trino replaces a view with its query before any connector sees it, so a view is
 * matched, built and checked for freshness as the tables, the expressions and the filters that it stands for. A plain
 * selection from one table is read here, which needs no add-on. {@link JoinedView} asks Trino about any other.
 */
record ViewExpander(SourceCatalog catalog) {
    private static final int MAX_DEPTH = 10;

    /**
     * Tables, seen through any number of views.
     *
     * @param columns what each name stands for, over the qualified names of the tables' columns
     * @param filters likewise, with the conditions of the inner joins
     */
    record Opened(
            List<Part> tables,
            Map<String, Supplier<Expression>> columns,
            List<Expression> filters,
            List<Model.View> views) {}

    /**
     * One of those tables.
     *
     * @param on present if a view joins it with a left join
     * @param toOne whether its key must be unique for the view to be these joins
     */
    record Part(String alias, TableInfo table, Optional<List<Expression>> on, boolean toOne) {}

    /** Opens a table or a view, and gives its tables aliases that are not taken. */
    Opened open(TableName name, String alias, Predicate<String> taken) {
        return plain(name, alias, 0).orElseGet(() -> new JoinedView(catalog, name).open(alias, taken));
    }

    private Optional<Opened> plain(TableName name, String alias, int depth) {
        Optional<SourceCatalog.View> view = catalog.view(name);
        if (view.isEmpty()) {
            TableInfo table = catalog.describe(name);
            return Optional.of(new Opened(
                    List.of(new Part(alias, table, Optional.empty(), false)),
                    Scope.ownNames(alias, table.types().keySet()),
                    List.of(),
                    List.of()));
        }
        if (!(new SqlParser().createStatement(view.get().sql()) instanceof Query query)
                || query.getWith().isPresent()
                || !(query.getQueryBody() instanceof QuerySpecification body)
                || depth == MAX_DEPTH) {
            return Optional.empty();
        }
        if (body.getGroupBy().isPresent()
                || body.getHaving().isPresent()
                || body.getSelect().isDistinct()) {
            throw refusal(name, "it aggregates its rows");
        }
        if (query.getLimit().isPresent()
                || body.getLimit().isPresent()
                || query.getOffset().isPresent()
                || body.getOffset().isPresent()) {
            throw refusal(name, "it has a LIMIT or an OFFSET");
        }
        Relation from = body.getFrom().orElseThrow(() -> refusal(name, "it reads no table"));
        if (!((from instanceof AliasedRelation aliased && aliased.getColumnNames() == null
                                ? aliased.getRelation()
                                : from)
                        instanceof io.trino.sql.tree.Table table)
                || body.getWhere().stream().flatMap(AstUtils::preOrder).anyMatch(Query.class::isInstance)) {
            return Optional.empty();
        }
        String seenAs = from instanceof AliasedRelation aliased
                ? aliased.getAlias().getValue().toLowerCase(ENGLISH)
                : table.getName().getSuffix();
        return plain(tableIn(catalog, name, view.get(), table), alias, depth + 1)
                .map(inner -> select(name, view.get(), body, seenAs, inner));
    }

    /** Returns the table that a name in a view's SQL stands for. */
    static TableName tableIn(
            SourceCatalog catalog, TableName name, SourceCatalog.View view, io.trino.sql.tree.Table table) {
        List<String> parts = table.getName().getParts().reversed();
        if (!(parts.size() > 2 ? Optional.of(parts.get(2)) : view.catalog())
                .orElse(catalog.name())
                .equals(catalog.name())) {
            throw refusal(name, "it reads from another catalog than " + catalog.name());
        }
        return new TableName(parts.size() > 1 ? parts.get(1) : view.schema().orElse(name.schema()), parts.getFirst());
    }

    private Opened select(
            TableName name, SourceCatalog.View view, QuerySpecification query, String seenAs, Opened inner) {
        Part table = inner.tables().getFirst();
        Scope scope = new Scope(catalog);
        scope.putColumns(seenAs, table.table().columns(table.alias(), ""));
        scope.putNames(seenAs, inner.columns());
        List<Supplier<Expression>> selected = query.getSelect().getSelectItems().stream()
                .flatMap(item -> item instanceof SingleColumn column
                        ? Stream.<Supplier<Expression>>of(() -> scope.resolve(column.getExpression()))
                        : inner.columns().values().stream())
                .toList();
        if (selected.size() != view.columns().size()) {
            throw new BadInputException("View %s no longer fits the table under it. Create it again".formatted(name));
        }
        return new Opened(
                inner.tables(),
                IntStream.range(0, selected.size()).boxed().collect(toImmutableMap(view.columns()::get, selected::get)),
                Stream.concat(inner.filters().stream(), query.getWhere().map(scope::resolve).stream())
                        .toList(),
                Stream.concat(inner.views().stream(), Stream.of(new Model.View(name, view.sql())))
                        .toList());
    }

    static BadInputException refusal(TableName name, String why) {
        return new BadInputException(
                "View %s cannot be modelled, because %s. Model each fact table under it instead; queries on the view then use those cubes where they can"
                        .formatted(name, why));
    }
}
