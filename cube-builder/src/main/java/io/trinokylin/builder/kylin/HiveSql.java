package io.trinokylin.builder.kylin;

import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import io.trino.sql.ExpressionFormatter;
import io.trino.sql.tree.ArithmeticBinaryExpression;
import io.trino.sql.tree.Cast;
import io.trino.sql.tree.Expression;
import io.trino.sql.tree.ExpressionRewriter;
import io.trino.sql.tree.ExpressionTreeRewriter;
import io.trino.sql.tree.FunctionCall;
import io.trino.sql.tree.LongLiteral;
import io.trino.sql.tree.Trim;
import io.trino.sql.util.AstUtils;
import io.trinokylin.builder.model.Scope;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.Sql;
import java.util.ArrayList;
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
            "abs|ceil|ceiling|floor|round|sqrt|pow|power|exp|sign|lower|upper|length|lpad|rpad|reverse|year|quarter|month|day|hour|minute|second");

    private static final Pattern WHOLE = Pattern.compile("(?i)tinyint|smallint|int|integer|bigint");

    /** Hive reads position 0 as 1, where Trino gives no text. */
    private static final String POSITION = "if(%2$s = 0, 1, %2$s)";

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
            .put("substr/2", "substr(%1$s, " + POSITION + ")")
            .put("substr/3", "substr(%1$s, " + POSITION + ", %3$s)")
            .put("ltrim/1", "ltrim(%s, ' ')")
            .put("rtrim/1", "rtrim(%s, ' ')")
            .put("replace/3", "if(%2$s = '', %1$s, replace(%1$s, %2$s, %3$s))")
            .put("mod/2", "mod(%s, nullif(%s, 0))")
            .put("ln/1", "if(%1$s > 0, ln(%1$s))")
            .put("log/1", "if(%1$s > 0, ln(%1$s))")
            .put("log2/1", "if(%1$s > 0, log2(%1$s))")
            .put("log10/1", "if(%1$s > 0, log10(%1$s))")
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
                        if (name.matches("substr(ing)?")
                                && call.argumentValues().size() > 1
                                && call.argumentValues().get(1) instanceof LongLiteral position) {
                            List<String> fixed = new ArrayList<>(arguments);
                            fixed.set(1, position.getParsedValue() == 0 ? "1" : arguments.get(1));
                            return Scope.parse(name + "(" + String.join(", ", fixed) + ")");
                        }
                        if (name.matches("greatest|least")) {
                            throw new BadInputException(
                                    name + " skips NULLs in Spark and not in Hive, so its meaning is not certain");
                        }
                        String template = TEMPLATES.get(name.replace("substring", "substr") + "/" + arguments.size());
                        if (template == null && !SAME.matcher(name).matches()) {
                            throw new BadInputException("Trino has no known equivalent of the function " + name);
                        }
                        return Scope.parse(
                                template == null
                                        ? name + "(" + String.join(", ", arguments) + ")"
                                        : template.formatted(arguments.toArray()));
                    }

                    // Hive cuts a fraction off where Trino rounds it, and gives NULL for text that is no number or
                    // date.
                    @Override
                    public @Nullable Expression rewriteCast(
                            Cast cast, Void context, ExpressionTreeRewriter<Void> rewriter) {
                        String type = ExpressionFormatter.formatExpression(cast.getType());
                        String value = sql(cast.getExpression());
                        if (type.equalsIgnoreCase("varchar")) {
                            return null;
                        }
                        return Scope.parse(
                                WHOLE.matcher(type).matches()
                                        ? "TRY_CAST(truncate(TRY_CAST(%s AS decimal(38, 18))) AS %s)"
                                                .formatted(value, type)
                                        : "TRY_CAST(%s AS %s)".formatted(value, type));
                    }

                    // Hive's trim removes spaces alone.
                    @Override
                    public Expression rewriteTrim(Trim trim, Void context, ExpressionTreeRewriter<Void> rewriter) {
                        return Scope.parse("trim(%s %s FROM %s)"
                                .formatted(
                                        trim.getSpecification(),
                                        trim.getTrimCharacter()
                                                .map(HiveSql::sql)
                                                .orElse("' '"),
                                        sql(trim.getTrimSource())));
                    }

                    // Hive divides integers as doubles, and gives NULL for a divisor of zero.
                    @Override
                    public @Nullable Expression rewriteArithmeticBinary(
                            ArithmeticBinaryExpression operation, Void context, ExpressionTreeRewriter<Void> rewriter) {
                        String template = switch (operation.getOperator().getValue()) {
                            case "/" -> "CAST(%s AS double) / nullif(%s, 0)";
                            case "%" -> "%s %% nullif(%s, 0)";
                            default -> null;
                        };
                        return template == null
                                ? null
                                : Scope.parse(template.formatted(sql(operation.getLeft()), sql(operation.getRight())));
                    }
                },
                expression);
    }

    private static String sql(Expression expression) {
        return ExpressionFormatter.formatExpression(rewrite(expression));
    }
}
