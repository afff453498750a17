package io.trinokylin.plugin.expr;

import static io.trino.spi.expression.StandardFunctions.CAST_FUNCTION_NAME;
import static io.trino.spi.type.IntegerType.INTEGER;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import io.trino.spi.type.VarcharType;
import io.trinokylin.store.Sql;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Writes expressions back as SQL. */
public final class SqlWriter {
    private SqlWriter() {}

    /** Returns nothing for an expression that has no plain spelling. */
    public static Optional<String> of(Expr expression, Function<Expr.Field, String> columns) {
        return spelt(expression, columns).map(Expr::toString);
    }

    private static Optional<Expr> spelt(Expr expression, Function<Expr.Field, String> columns) {
        Function<String, Optional<Expr>> text = sql -> Optional.of(Expr.Field.stored(sql, expression.type()));
        return switch (expression) {
            case Expr.Field field -> text.apply(columns.apply(field));
            case Expr.Literal literal -> text.apply(literal(literal));
            case Expr.Apply apply -> {
                List<Expr> arguments = apply.arguments().stream()
                        .flatMap(argument -> spelt(argument, columns).stream())
                        .toList();
                if (arguments.size() < apply.arguments().size()) {
                    yield Optional.empty();
                }
                if (apply.calls(CAST_FUNCTION_NAME)) {
                    yield text.apply("CAST(%s AS %s)"
                            .formatted(arguments.getFirst(), apply.type().getDisplayName()));
                }
                if (apply.calls(Exprs.CASE)) {
                    yield text.apply(Lists.partition(arguments, 2).stream()
                            .map(branch -> branch.size() == 2
                                    ? "WHEN %s THEN %s".formatted(branch.toArray())
                                    : "ELSE " + branch.getFirst())
                            .collect(joining(" ", "CASE ", " END")));
                }
                yield Optional.<Expr>of(new Expr.Apply(apply.function(), arguments, apply.type()))
                        .filter(_ -> Exprs.printsAsSql(apply));
            }
        };
    }

    private static String literal(Expr.Literal literal) {
        if (literal.type().equals(INTEGER) || literal.value().isNull()) {
            return literal.toString();
        }
        String quoted = Sql.string(literal.toString());
        return literal.type() instanceof VarcharType
                ? quoted
                : "CAST(%s AS %s)".formatted(quoted, literal.type().getDisplayName());
    }

    public static boolean hasConstant(Expr expression) {
        return expression instanceof Expr.Literal
                || (expression instanceof Expr.Apply apply
                        && apply.arguments().stream().anyMatch(SqlWriter::hasConstant));
    }
}
