package io.trinokylin.builder.kylin;

import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import io.trino.sql.ExpressionFormatter;
import io.trino.sql.tree.ArithmeticBinaryExpression;
import io.trino.sql.tree.Expression;
import io.trino.sql.tree.ExpressionRewriter;
import io.trino.sql.tree.ExpressionTreeRewriter;
import io.trino.sql.tree.FunctionCall;
import io.trino.sql.util.AstUtils;
import io.trinokylin.builder.model.Scope;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.Sql;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Translates an expression of Hive or Spark SQL to Trino's, and refuses one whose meaning it cannot keep. */
final class HiveSql {
    private static final String NAME = "(?:`[^`]+`|[\\p{L}_][\\p{L}\\p{N}_]*+)";
    private static final Pattern TOKEN = Pattern.compile(
            "(?<string>'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\")|(?<number>\\d[\\d.]*+(?:[eE][-+]?\\d+)?)(?:BD|[LSY])?|(?<name>%1$s(?:\\.%1$s)*+)(?<call>\\s*\\()?|<=>|==|!=|!|&&"
                    .formatted(NAME));
    private static final Map<String, String> OPERATORS =
            ImmutableMap.of("<=>", " IS NOT DISTINCT FROM ", "==", "=", "!=", "<>", "!", " NOT ", "&&", " AND ");
    private static final Map<String, String> TYPES =
            ImmutableMap.of("string", "varchar", "float", "real", "long", "bigint", "binary", "varbinary");
    private static final Pattern SAME = Pattern.compile(
            "abs|ceil|ceiling|floor|round|sqrt|pow|power|exp|ln|log10|log2|sign|mod|greatest|least|lower|upper|length|ltrim|rtrim|substr|substring|lpad|rpad|reverse|replace|year|quarter|month|day|hour|minute|second");

    /** By a function's name and its number of arguments. */
    private static final Map<String, String> TEMPLATES = ImmutableMap.<String, String>builder()
            .put("nvl/2", "coalesce(%s, %s)")
            .put("ifnull/2", "coalesce(%s, %s)")
            .put("nvl2/3", "if(%s IS NOT NULL, %s, %s)")
            .put("isnull/1", "%s IS NULL")
            .put("isnotnull/1", "%s IS NOT NULL")
            .put("lcase/1", "lower(%s)")
            .put("ucase/1", "upper(%s)")
            .put("char_length/1", "length(%s)")
            .put("instr/2", "strpos(%s, %s)")
            .put("locate/2", "strpos(%2$s, %1$s)")
            .put("log/1", "ln(%s)")
            .put("to_date/1", "date(%s)")
            .put("dayofmonth/1", "day(%s)")
            .put("dayofyear/1", "day_of_year(%s)")
            .put("weekofyear/1", "week(%s)")
            .put("dayofweek/1", "day_of_week(%s) %% 7 + 1")
            .put("datediff/2", "date_diff('day', date(%2$s), date(%1$s))")
            .put("date_add/2", "date_add('day', %2$s, date(%1$s))")
            .put("date_sub/2", "date_add('day', -(%2$s), date(%1$s))")
            .buildOrThrow();

    private final Columns columns;
    private String previous = "";
    private String lastColumnType = "";

    private HiveSql(Columns columns) {
        this.columns = columns;
    }

    static String translate(String sql, Columns columns) {
        HiveSql translator = new HiveSql(columns);
        Matcher tokens = TOKEN.matcher(sql);
        return ExpressionFormatter.formatExpression(
                rewrite(Scope.parse(tokens.replaceAll(_ -> Matcher.quoteReplacement(translator.respell(tokens))))));
    }

    private String respell(Matcher token) {
        String before = previous;
        previous = token.group().toLowerCase(ENGLISH);
        if (token.group("string") != null) {
            String text = token.group().substring(1, token.group().length() - 1).replaceAll("\\\\(.)", "$1");
            if (Pattern.compile("\\\\[^'\"\\\\]")
                    .matcher(token.group().replace("\\\\", ""))
                    .find()) {
                throw new BadInputException("the escapes in %s have no equivalent".formatted(token.group()));
            }
            // Hive compares a date with text, and Trino does not.
            boolean time = lastColumnType.matches("date|timestamp")
                    && !before.matches("date|timestamp")
                    && text.matches("\\d{4}-\\d\\d-\\d\\d.*");
            return (time ? lastColumnType + " " : "") + Sql.string(text);
        }
        if (token.group("number") != null) {
            return token.group("number");
        }
        if (token.group("name") == null) {
            return requireNonNull(OPERATORS.get(token.group()));
        }
        String name = previous.replace("`", "");
        if (token.group("call") != null || before.equals("as")) {
            return TYPES.getOrDefault(previous, previous);
        }
        if (!name.contains(".") && name.equals(previous) && !columns.knows(name)) {
            return name;
        }
        Columns.Ref column = columns.resolve(name);
        lastColumnType = columns.type(column).orElse("");
        return column.sql();
    }

    private static Expression rewrite(Expression expression) {
        AstUtils.preOrder(expression).forEach(Scope::checkStorable);
        return ExpressionTreeRewriter.rewriteWith(
                new ExpressionRewriter<>() {
                    @Override
                    public Expression rewriteFunctionCall(
                            FunctionCall call, Void context, ExpressionTreeRewriter<Void> rewriter) {
                        String name = call.getName().toString();
                        List<String> arguments =
                                call.argumentValues().stream().map(HiveSql::sql).toList();
                        if (name.equals("concat")) {
                            return Scope.parse(arguments.stream()
                                    .map(argument ->
                                            argument.startsWith("'") ? argument : "CAST(" + argument + " AS varchar)")
                                    .collect(joining(" || ")));
                        }
                        String template = TEMPLATES.get(name + "/" + arguments.size());
                        if (template == null && !SAME.matcher(name).matches()) {
                            throw new BadInputException("Trino has no known equivalent of the function " + name);
                        }
                        return Scope.parse(
                                template == null
                                        ? name + "(" + String.join(", ", arguments) + ")"
                                        : template.formatted(arguments.toArray()));
                    }

                    // Hive divides integers as doubles.
                    @Override
                    public @Nullable Expression rewriteArithmeticBinary(
                            ArithmeticBinaryExpression operation, Void context, ExpressionTreeRewriter<Void> rewriter) {
                        return operation.getOperator() == ArithmeticBinaryExpression.Operator.DIVIDE
                                ? Scope.parse("CAST(%s AS double) / nullif(%s, 0)"
                                        .formatted(sql(operation.getLeft()), sql(operation.getRight())))
                                : null;
                    }
                },
                expression);
    }

    private static String sql(Expression expression) {
        return ExpressionFormatter.formatExpression(rewrite(expression));
    }
}
