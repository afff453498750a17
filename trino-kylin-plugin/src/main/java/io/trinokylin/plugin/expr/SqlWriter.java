package io.trinokylin.plugin.expr;

import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.TypeUtils.readNativeValue;
import static io.trino.spi.type.VarbinaryType.VARBINARY;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Joiner;
import com.google.common.collect.Lists;
import io.airlift.slice.Slice;
import io.trino.spi.block.Block;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.VarcharType;
import io.trinokylin.offer.Functions;
import io.trinokylin.store.Sql;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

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
                Optional<String> special = special(apply, arguments);
                yield special.isPresent()
                        ? text.apply(special.get())
                        : Optional.<Expr>of(new Expr.Apply(apply.function(), arguments, apply.type()))
                                .filter(_ -> Exprs.printsAsSql(apply));
            }
        };
    }

    /** Writes the calls that are neither a function nor an operator between its operands. */
    private static Optional<String> special(Expr.Apply apply, List<Expr> arguments) {
        Object[] all = arguments.toArray();
        return Optional.ofNullable(
                switch (apply.function()) {
                    case "$cast" ->
                        "CAST(%s AS %s)".formatted(all[0], apply.type().getDisplayName());
                    case "$try_cast" ->
                        "TRY_CAST(%s AS %s)".formatted(all[0], apply.type().getDisplayName());
                    case Functions.CASE ->
                        Lists.partition(arguments, 2).stream()
                                .map(branch -> branch.size() == 2
                                        ? "WHEN %s THEN %s".formatted(branch.toArray())
                                        : "ELSE " + branch.getFirst())
                                .collect(joining(" ", "CASE ", " END"));
                    case "$not" -> "(NOT (%s))".formatted(all);
                    case "$negate" -> "(-(%s))".formatted(all);
                    case "$is_null" -> "((%s) IS NULL)".formatted(all);
                    case "$identical" -> "((%s) IS NOT DISTINCT FROM (%s))".formatted(all);
                    case "$nullif" -> "nullif(%s, %s)".formatted(all);
                    case "$array" -> "ARRAY[" + Joiner.on(", ").join(all) + "]";
                    case "$in" ->
                        all[1].toString().startsWith("ARRAY[")
                                ? "((%s) IN (%s))"
                                        .formatted(
                                                all[0],
                                                all[1].toString()
                                                        .substring(
                                                                "ARRAY[".length(),
                                                                all[1].toString()
                                                                                .length()
                                                                        - 1))
                                : null;
                    case "$like" -> all.length == 3 ? "((%s) LIKE %s ESCAPE %s)".formatted(all) : null;
                    case "$operator$subscript" -> "(%s)[%s]".formatted(all);
                    case "$field" ->
                        ((RowType) apply.argument(0).type())
                                .getFields()
                                .get(Integer.parseInt(all[1].toString()))
                                .getName()
                                .map(name -> "(%s).%s".formatted(all[0], Sql.identifier(name)))
                                .orElse(null);
                    default -> null;
                });
    }

    private static String literal(Expr.Literal literal) {
        if (literal.type().equals(INTEGER) || literal.value().isNull()) {
            return literal.toString();
        }
        Object value = literal.value().getValue();
        if (literal.type() instanceof ArrayType array && value instanceof Block elements) {
            return IntStream.range(0, elements.getPositionCount())
                    .mapToObj(index -> literal(Expr.Literal.of(
                            array.getElementType(), readNativeValue(array.getElementType(), elements, index))))
                    .collect(joining(", ", "ARRAY[", "]"));
        }
        if (literal.type().getDisplayName().startsWith("interval")) {
            return literal.type().getDisplayName().contains("month")
                    ? "INTERVAL '%s' MONTH".formatted(value)
                    : "INTERVAL '%s' SECOND"
                            .formatted(BigDecimal.valueOf((long) value, 3).toPlainString());
        }
        if (literal.type().equals(VARBINARY)) {
            return "X'" + HexFormat.of().formatHex(((Slice) value).getBytes()) + "'";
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
