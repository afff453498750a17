package io.trinokylin.builder.model;

import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.trino.sql.ExpressionFormatter;
import io.trino.sql.parser.ParsingException;
import io.trino.sql.parser.SqlParser;
import io.trino.sql.tree.CurrentCatalog;
import io.trino.sql.tree.CurrentDate;
import io.trino.sql.tree.CurrentPath;
import io.trino.sql.tree.CurrentSchema;
import io.trino.sql.tree.CurrentTime;
import io.trino.sql.tree.CurrentTimestamp;
import io.trino.sql.tree.CurrentUser;
import io.trino.sql.tree.DereferenceExpression;
import io.trino.sql.tree.Expression;
import io.trino.sql.tree.ExpressionRewriter;
import io.trino.sql.tree.ExpressionTreeRewriter;
import io.trino.sql.tree.FunctionCall;
import io.trino.sql.tree.GenericDataType;
import io.trino.sql.tree.Identifier;
import io.trino.sql.tree.LambdaExpression;
import io.trino.sql.tree.LocalTimestamp;
import io.trino.sql.tree.Node;
import io.trino.sql.tree.Parameter;
import io.trino.sql.tree.Query;
import io.trino.sql.tree.RowDataType;
import io.trino.sql.util.AstUtils;
import io.trinokylin.builder.source.SourceCatalog;
import io.trinokylin.builder.yaml.YamlValue;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.Suggestions;
import io.trinokylin.store.model.Column;
import io.trinokylin.store.model.ExpressionTree;
import io.trinokylin.store.model.ModelExpression;
import io.trinokylin.store.model.RowFilter;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables and computed columns that a model's SQL can name. */
public final class Scope {
    private static final int MAX_SQL_LENGTH = 20_000;
    private static final Set<String> UNSTABLE_FUNCTIONS =
            Set.of("now", "rand", "random", "shuffle", "uuid", "current_timezone", "current_groups");
    private static final Set<Class<? extends Node>> UNSTABLE_SYNTAX = Set.of(
            CurrentDate.class,
            CurrentTime.class,
            CurrentTimestamp.class,
            io.trino.sql.tree.LocalTime.class,
            LocalTimestamp.class,
            CurrentUser.class,
            CurrentCatalog.class,
            CurrentSchema.class,
            CurrentPath.class);

    /** Something could not be checked because of a problem that has been reported already. */
    static final class Unchecked extends RuntimeException {
        Unchecked() {
            super(null, null, false, false);
        }
    }

    private final SourceCatalog catalog;
    private final Map<String, List<Column>> tables = new LinkedHashMap<>();
    private final Map<String, Optional<Expression>> computed = new LinkedHashMap<>();
    private final Map<String, ModelExpression> expressions = new HashMap<>();
    private final Map<String, Map<String, Supplier<Expression>>> names = new LinkedHashMap<>();
    private final Set<String> queryTime = new HashSet<>();
    private final Set<String> underivable = new HashSet<>();
    private boolean incomplete;

    Scope(SourceCatalog catalog) {
        this.catalog = catalog;
    }

    /** Runs a check of one value, and returns nothing if it fails or cannot be made. */
    static <T> Optional<T> read(YamlValue value, Function<String, T> reader) {
        try {
            return value.as(reader);
        } catch (Unchecked e) {
            return Optional.empty();
        }
    }

    boolean hasAlias(String alias) {
        return tables.containsKey(alias) || names.containsKey(alias);
    }

    /**
     * Adds a table's columns, or replaces them. They can be named with its alias unless {@link #putNames} hides them.
     */
    void putColumns(String alias, List<Column> columns) {
        tables.put(alias, columns);
        expressions.clear();
    }

    /** Adds the names of a table or a view, with what each stands for. */
    void putNames(String alias, Map<String, Supplier<Expression>> visible) {
        names.put(alias, visible);
    }

    static Map<String, Supplier<Expression>> ownNames(String alias, Collection<String> columns) {
        return Maps.toMap(columns, column -> () -> new Identifier(alias + "." + column, true));
    }

    /** Says that a lookup's row cannot be found from a foreign key alone. */
    void markUnderivable(String alias) {
        underivable.add(alias);
    }

    void derivable(Column column) {
        if (underivable.contains(column.alias())) {
            throw new BadInputException(
                    "%s cannot be derived: its join has no snapshot, is to many rows, or is on a period or an expression of the lookup. Move it to dimensions"
                            .formatted(column.name()));
        }
    }

    /** Says that a lookup is joined only when a query runs. */
    void markQueryTime(String alias) {
        queryTime.add(alias);
    }

    void checkPrecomputed(List<Column> columns) {
        columns.stream()
                .filter(column -> queryTime.contains(column.alias()))
                .findFirst()
                .ifPresent(column -> {
                    throw new BadInputException(
                            "The join to %s is not precomputed, so a build cannot use %s. List it under derived"
                                    .formatted(column.alias(), column.name()));
                });
    }

    /** Returns every name that can be used without an alias, once for each table that has it. */
    Stream<String> names() {
        return names.values().stream().flatMap(table -> table.keySet().stream());
    }

    /** Says that a table could not be read, so that an unknown name may be one of its columns. */
    void markIncomplete() {
        incomplete = true;
    }

    /** Defines a computed column. One that failed its check is defined as nothing. */
    void define(String name, Optional<Expression> expression) {
        computed.put(name, expression);
    }

    private Stream<Column> columns() {
        return tables.values().stream().flatMap(List::stream);
    }

    public static Expression parse(String sql) {
        if (sql.length() > MAX_SQL_LENGTH) {
            throw new BadInputException("The expression is longer than %d characters".formatted(MAX_SQL_LENGTH));
        }
        try {
            return new SqlParser().createExpression(sql);
        } catch (ParsingException e) {
            throw new BadInputException("'%s' is not valid SQL at character %d: %s"
                    .formatted(
                            Ascii.truncate(sql, 200, "..."),
                            e.getColumnNumber(),
                            Ascii.truncate(e.getErrorMessage(), 160, "...")));
        }
    }

    /** Parses text that may be a bare name that SQL would need quoted, such as {@code order} or {@code unit price}. */
    Expression parseNameOrSql(String text) {
        String name = text.toLowerCase(ENGLISH);
        if (computed.containsKey(name) || names().anyMatch(name::equals)) {
            return new Identifier(name, true);
        }
        List<String> parts = Splitter.on('.').limit(2).splitToList(name);
        return names.getOrDefault(parts.getFirst(), Map.of()).containsKey(parts.getLast()) && parts.size() == 2
                ? new DereferenceExpression(
                        new Identifier(parts.getFirst(), true), new Identifier(parts.getLast(), true))
                : parse(text);
    }

    Column column(String text) {
        return column(parseNameOrSql(text));
    }

    Column column(Expression expression) {
        return asColumn(resolve(expression))
                .orElseThrow(() -> new BadInputException("%s is not a plain column, and only a column can be used here"
                        .formatted(ExpressionFormatter.formatExpression(expression))));
    }

    Optional<Column> asColumn(Node resolved) {
        return resolved instanceof Identifier name
                ? columns()
                        .filter(column -> column.qualifiedName().equals(name.getValue()))
                        .findFirst()
                : Optional.empty();
    }

    /** Checks an expression with Trino, and returns it with its type and form. */
    ModelExpression expression(Expression expression) {
        return checked(resolve(expression));
    }

    /** Checks an expression that has been resolved. */
    ModelExpression checked(Expression resolved) {
        List<Column> columns = columnsOf(resolved);
        if (resolved instanceof Identifier && !columns.getFirst().type().matches("(array|map|row).*")) {
            return columns.getFirst().expression();
        }
        return expressions.computeIfAbsent(ExpressionFormatter.formatExpression(resolved), sql -> {
            ExpressionTree tree = catalog.capture(sql, columns);
            // Trino may have simplified it to one of its columns.
            return columns.stream()
                    .map(Column::expression)
                    .filter(column -> column.tree().equals(tree))
                    .findFirst()
                    .orElseGet(() -> ModelExpression.of(sql, tree, columns));
        });
    }

    /** Checks predicates that have been resolved, and returns the filter that keeps the rows that meet them all. */
    RowFilter filter(List<Expression> predicates) {
        String sql =
                predicates.stream().map(ExpressionFormatter::formatExpression).collect(joining(" AND "));
        List<Column> columns = predicates.stream()
                .flatMap(predicate -> columnsOf(predicate).stream())
                .distinct()
                .toList();
        return new RowFilter(sql, columns, catalog.captureFilter(sql, columns));
    }

    /** Returns the columns that a resolved expression reads. */
    List<Column> columnsIn(Expression resolved) {
        return AstUtils.preOrder(resolved)
                .flatMap(node -> asColumn(node).stream())
                .distinct()
                .toList();
    }

    Set<String> aliasesIn(Expression resolved) {
        return columnsIn(resolved).stream().map(Column::alias).collect(toSet());
    }

    private List<Column> columnsOf(Expression resolved) {
        List<Column> columns = columnsIn(resolved);
        if (columns.isEmpty()) {
            throw new BadInputException(
                    "%s reads no column. Leave it out".formatted(ExpressionFormatter.formatExpression(resolved)));
        }
        checkPrecomputed(columns);
        return columns;
    }

    /** Replaces every name with a column's qualified name, or with a computed column's expression. */
    Expression resolve(Expression expression) {
        AstUtils.preOrder(expression).forEach(Scope::checkStorable);
        Expression resolved = ExpressionTreeRewriter.rewriteWith(
                new ExpressionRewriter<>() {
                    @Override
                    public Expression rewriteIdentifier(
                            Identifier name, Void context, ExpressionTreeRewriter<Void> rewriter) {
                        return find(lower(name));
                    }

                    @Override
                    public Expression rewriteGenericDataType(
                            GenericDataType type, Void context, ExpressionTreeRewriter<Void> rewriter) {
                        return type;
                    }

                    @Override
                    public Expression rewriteRowDataType(
                            RowDataType type, Void context, ExpressionTreeRewriter<Void> rewriter) {
                        return type;
                    }

                    @Override
                    public @Nullable Expression rewriteDereferenceExpression(
                            DereferenceExpression path, Void context, ExpressionTreeRewriter<Void> rewriter) {
                        return path.getBase() instanceof Identifier base
                                        && path.getField().isPresent()
                                ? find(lower(base), lower(path.getField().get()))
                                : null;
                    }
                },
                expression);
        if (AstUtils.preOrder(resolved).limit(MAX_SQL_LENGTH).count() == MAX_SQL_LENGTH) {
            throw new BadInputException("With its computed columns written out, the expression has over %d parts"
                    .formatted(MAX_SQL_LENGTH));
        }
        return resolved;
    }

    static boolean isUnstable(Node node) {
        return UNSTABLE_SYNTAX.contains(node.getClass())
                || (node instanceof FunctionCall call
                        && UNSTABLE_FUNCTIONS.contains(call.getName().getSuffix()));
    }

    public static void checkStorable(Node node) {
        if (isUnstable(node)) {
            throw new BadInputException(
                    "%s changes from one query to the next, so it cannot be stored. Use it in queries instead"
                            .formatted(ExpressionFormatter.formatExpression((Expression) node)));
        }
        if (node instanceof Query || node instanceof LambdaExpression || node instanceof Parameter) {
            throw new BadInputException("A model's expression cannot hold a subquery, a lambda or a parameter");
        }
    }

    private Expression find(String name) {
        if (computed.containsKey(name)) {
            return computed.get(name).orElseThrow(Unchecked::new);
        }
        List<String> found = names.keySet().stream()
                .filter(alias -> requireNonNull(names.get(alias)).containsKey(name))
                .toList();
        if (found.size() > 1) {
            throw new BadInputException("Column %s is in more than one table. Write %s"
                    .formatted(
                            name,
                            found.stream().map(alias -> alias + "." + name).collect(joining(" or "))));
        }
        if (found.isEmpty()) {
            throw unknown(
                    "No table has a column " + name,
                    name,
                    Stream.concat(computed.keySet().stream(), names())
                            .distinct()
                            .toList());
        }
        return requireNonNull(find(found.getFirst(), name));
    }

    /** Returns null if the first name is a column's, so that the second is one of its fields. */
    private @Nullable Expression find(String alias, String name) {
        Map<String, Supplier<Expression>> table = requireNonNullElseGet(
                names.get(alias),
                () -> ownNames(alias, Lists.transform(tables.getOrDefault(alias, List.of()), Column::name)));
        if (table.containsKey(name)) {
            return table.get(name).get();
        }
        if (table.isEmpty() && names().anyMatch(alias::equals)) {
            return null;
        }
        throw table.isEmpty()
                ? unknown("No table up to here is called " + alias, alias, names.keySet())
                : new BadInputException("Table %s has no column %s. %s"
                        .formatted(alias, name, Suggestions.suggest(name, table.keySet())));
    }

    /** Returns the column of the first table that has the name, or else whichever column the text stands for. */
    Column factColumn(String text) {
        Supplier<Expression> own = names.values().iterator().next().get(text.toLowerCase(ENGLISH));
        return Optional.ofNullable(own)
                .flatMap(column -> asColumn(column.get()))
                .orElseGet(() -> column(text));
    }

    private RuntimeException unknown(String message, String name, Collection<String> valid) {
        return incomplete ? new Unchecked() : new BadInputException(message + ". " + Suggestions.suggest(name, valid));
    }

    private static String lower(Identifier name) {
        return name.getValue().toLowerCase(ENGLISH);
    }
}
