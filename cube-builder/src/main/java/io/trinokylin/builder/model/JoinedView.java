package io.trinokylin.builder.model;

import static java.util.Locale.ENGLISH;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import io.trino.sql.parser.SqlParser;
import io.trino.sql.tree.Expression;
import io.trino.sql.tree.ExpressionRewriter;
import io.trino.sql.tree.ExpressionTreeRewriter;
import io.trino.sql.tree.Identifier;
import io.trino.sql.tree.Node;
import io.trino.sql.tree.Table;
import io.trino.sql.tree.WithQuery;
import io.trino.sql.util.AstUtils;
import io.trinokylin.builder.source.SourceCatalog;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.model.Model;
import io.trinokylin.store.model.TableName;
import io.trinokylin.store.task.CapturedView;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Opens a view from what Trino offers the connector for it. Its SQL is read only for the names of other views. */
record JoinedView(SourceCatalog catalog, TableName name) {
    private static final Pattern PLACEHOLDER = Pattern.compile("(\\d+)\\.(.*)", Pattern.DOTALL);

    /** Opens the view. Its tables are called by its alias and their own names, unless it has only one. */
    ViewExpander.Opened open(String alias, Predicate<String> taken) {
        Map<TableName, Model.View> views = new LinkedHashMap<>();
        collectViews(name, views);
        CapturedView captured;
        try {
            captured = catalog.captureView(name, Optional.empty());
        } catch (BadInputException e) {
            throw ViewExpander.refusal(name, String.valueOf(e.getMessage()));
        }
        List<String> aliases = new ArrayList<>();
        captured.tables()
                .forEach(table -> aliases.add(
                        captured.tables().size() == 1
                                ? alias
                                : Names.unused(
                                        Names.plainFrom(
                                                alias + "_" + table.name().name()),
                                        taken.or(aliases::contains))));
        Function<List<String>, List<Expression>> parse =
                all -> all.stream().map(sql -> resolve(sql, aliases)).toList();
        return new ViewExpander.Opened(
                Streams.zip(
                                aliases.stream(),
                                captured.tables().stream(),
                                (own, table) -> new ViewExpander.Part(
                                        own,
                                        catalog.describe(table.name()),
                                        table.on().map(parse),
                                        table.toOne()))
                        .toList(),
                Maps.toMap(
                        catalog.view(name).orElseThrow().columns(),
                        column -> Suppliers.memoize(() -> resolve(column(column, captured), aliases))),
                parse.apply(captured.where()),
                List.copyOf(views.values()));
    }

    /** Each column is asked for when it is first used, so one that cannot be stored stands in no other's way. */
    private String column(String column, CapturedView whole) {
        try {
            CapturedView captured = catalog.captureView(name, Optional.of(column));
            return captured.column()
                    .filter(_ -> Lists.transform(captured.tables(), CapturedView.Table::name)
                            .equals(Lists.transform(whole.tables(), CapturedView.Table::name)))
                    .orElseThrow(() -> new BadInputException("it has a subquery of its own"));
        } catch (BadInputException e) {
            throw new BadInputException(
                    "Column %s of view %s cannot be modelled, because %s. Use the columns that it is computed from"
                            .formatted(column, name, e.getMessage()));
        }
    }

    private static Expression resolve(String sql, List<String> aliases) {
        return ExpressionTreeRewriter.rewriteWith(
                new ExpressionRewriter<>() {
                    @Override
                    public Expression rewriteIdentifier(
                            Identifier identifier, Void context, ExpressionTreeRewriter<Void> rewriter) {
                        Matcher column = PLACEHOLDER.matcher(identifier.getValue());
                        return column.matches()
                                ? new Identifier(
                                        aliases.get(Integer.parseInt(column.group(1))) + "." + column.group(2), true)
                                : identifier;
                    }
                },
                Scope.parse(sql));
    }

    private void collectViews(TableName candidate, Map<TableName, Model.View> views) {
        Optional<SourceCatalog.View> view = views.containsKey(candidate) ? Optional.empty() : catalog.view(candidate);
        if (view.isEmpty()) {
            return;
        }
        views.put(candidate, new Model.View(candidate, view.get().sql()));
        List<Node> nodes = AstUtils.preOrder(
                        new SqlParser().createStatement(view.get().sql()))
                .toList();
        Set<String> subqueries = nodes.stream()
                .flatMap(node -> node instanceof WithQuery with
                        ? Stream.of(with.getName().getValue().toLowerCase(ENGLISH))
                        : Stream.empty())
                .collect(toSet());
        for (Node node : nodes) {
            if (node instanceof Table table
                    && !subqueries.contains(table.getName().toString())) {
                collectViews(ViewExpander.tableIn(catalog, candidate, view.get(), table), views);
            }
        }
    }
}
