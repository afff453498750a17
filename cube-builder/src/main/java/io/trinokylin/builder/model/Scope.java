package io.trinokylin.builder.model;

import static java.util.Locale.ENGLISH;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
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
import io.trino.sql.tree.Identifier;
import io.trino.sql.tree.LambdaExpression;
import io.trino.sql.tree.LocalTimestamp;
import io.trino.sql.tree.Node;
import io.trino.sql.tree.Parameter;
import io.trino.sql.tree.Query;
import io.trino.sql.util.AstUtils;
import io.trinokylin.builder.source.SourceCatalog;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.model.Column;
import io.trinokylin.store.model.Form;
import io.trinokylin.store.model.Formula;
import io.trinokylin.store.yaml.Problems;
import io.trinokylin.store.yaml.YamlValue;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables and computed columns that a model's SQL can name. */
final class Scope {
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
    private final Map<String, Formula> formulas = new HashMap<>();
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
        return tables.containsKey(alias);
    }

    void putTable(String alias, List<Column> columns) {
        tables.put(alias, columns);
    }

    /** Says that a table could not be read, so that an unknown name may be one of its columns. */
    void markIncomplete() {
        incomplete = true;
    }

    /** Defines a computed column. One that failed its check is defined as nothing. */
    void define(String name, Optional<Expression> expression) {
        computed.put(name, expression);
    }

    Stream<Column> columns() {
        return tables.values().stream().flatMap(List::stream);
    }

    static Expression parse(String sql) {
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
        if (computed.containsKey(name)
                || columns().anyMatch(column -> column.name().equals(name))) {
            return new Identifier(name, true);
        }
        return columns()
                .filter(column -> column.qualifiedName().equals(name))
                .findFirst()
                .<Expression>map(column -> new DereferenceExpression(
                        new Identifier(column.alias(), true), new Identifier(column.name(), true)))
                .orElseGet(() -> parse(text));
    }

    Column column(String text) {
        return column(parseNameOrSql(text));
    }

    Column column(Expression expression) {
        return asColumn(resolve(expression))
                .orElseThrow(() -> new BadInputException("%s is not a plain column, and only a column can be used here"
                        .formatted(ExpressionFormatter.formatExpression(expression))));
    }

    private Optional<Column> asColumn(Node resolved) {
        return resolved instanceof Identifier name
                ? columns()
                        .filter(column -> column.qualifiedName().equals(name.getValue()))
                        .findFirst()
                : Optional.empty();
    }

    /** Checks an expression with Trino, and returns it with its type and form. */
    Formula formula(Expression expression) {
        Expression resolved = resolve(expression);
        List<Column> columns = AstUtils.preOrder(resolved)
                .flatMap(node -> asColumn(node).stream())
                .distinct()
                .toList();
        if (columns.isEmpty()) {
            throw new BadInputException(
                    "%s reads no column. Leave it out".formatted(ExpressionFormatter.formatExpression(expression)));
        }
        if (resolved instanceof Identifier && !columns.getFirst().type().matches("(array|map|row).*")) {
            return columns.getFirst().formula();
        }
        return formulas.computeIfAbsent(ExpressionFormatter.formatExpression(resolved), sql -> {
            Form form = catalog.capture(sql, columns);
            // Trino may have simplified it to one of its columns.
            return columns.stream()
                    .map(Column::formula)
                    .filter(column -> column.form().equals(form))
                    .findFirst()
                    .orElseGet(() -> Formula.of(sql, form, columns));
        });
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

    private static void checkStorable(Node node) {
        if (UNSTABLE_SYNTAX.contains(node.getClass())
                || (node instanceof FunctionCall call
                        && UNSTABLE_FUNCTIONS.contains(call.getName().getSuffix()))) {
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
        List<Column> found =
                columns().filter(column -> column.name().equals(name)).toList();
        if (found.size() > 1) {
            throw new BadInputException("Column %s is in more than one table. Write %s"
                    .formatted(name, found.stream().map(Column::qualifiedName).collect(joining(" or "))));
        }
        if (found.isEmpty()) {
            throw unknown(
                    "No table has a column " + name,
                    name,
                    Stream.concat(computed.keySet().stream(), columns().map(Column::name))
                            .distinct()
                            .toList());
        }
        return new Identifier(found.getFirst().qualifiedName(), true);
    }

    /** Returns null if the first name is a column's, so that the second is one of its fields. */
    private @Nullable Expression find(String alias, String name) {
        List<Column> table = tables.getOrDefault(alias, List.of());
        if (table.stream().anyMatch(column -> column.name().equals(name))) {
            return new Identifier(alias + "." + name, true);
        }
        if (columns()
                .anyMatch(column -> column.name().equals(alias) && column.type().startsWith("row"))) {
            return null;
        }
        throw table.isEmpty()
                ? unknown("No table up to here is called " + alias, alias, tables.keySet())
                : new BadInputException("Table %s has no column %s. %s"
                        .formatted(
                                alias,
                                name,
                                Problems.suggest(
                                        name, table.stream().map(Column::name).toList())));
    }

    private RuntimeException unknown(String message, String name, Collection<String> valid) {
        return incomplete ? new Unchecked() : new BadInputException(message + ". " + Problems.suggest(name, valid));
    }

    private static String lower(Identifier name) {
        return name.getValue().toLowerCase(ENGLISH);
    }
}
