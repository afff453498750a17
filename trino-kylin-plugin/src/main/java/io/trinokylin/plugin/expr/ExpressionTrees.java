package io.trinokylin.plugin.expr;

import static io.trino.spi.expression.StandardFunctions.CAST_FUNCTION_NAME;
import static io.trino.spi.type.TypeUtils.readNativeValue;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static java.util.stream.Collectors.joining;

import io.airlift.slice.Slice;
import io.trino.spi.block.Block;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.Int128;
import io.trino.spi.type.TimeZoneKey;
import io.trino.spi.type.Type;
import io.trinokylin.plugin.expr.Expr.Apply;
import io.trinokylin.plugin.expr.Expr.Field;
import io.trinokylin.plugin.expr.Expr.Literal;
import io.trinokylin.store.Ids;
import io.trinokylin.store.model.ExpressionTree;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Records expressions as a model stores them, and recognises them in queries. */
public final class ExpressionTrees {
    private static final List<String> INTEGERS = List.of("tinyint", "smallint", "integer", "bigint");
    private static final Set<String> ARITHMETIC =
            Set.of("$add", "$subtract", "$multiply", "$divide", "$modulo", "$negate");
    private static final Set<String> COMMUTATIVE = Set.of("$add", "$multiply", "$equal", "$not_equal");
    private static final Set<String> LOCALISED =
            Set.of("date_format", "format_datetime", "date_parse", "parse_datetime", "format", "$format");

    private ExpressionTrees() {}

    /** Returns the form of an expression whose columns are named by their qualified names. */
    public static ExpressionTree of(Expr expression) {
        String type = expression.type().getDisplayName();
        return switch (expression) {
            case Field field -> new ExpressionTree(ExpressionTree.Kind.COLUMN, field.name(), type, List.of());
            case Literal literal
            when literal.value().isNull() -> new ExpressionTree(ExpressionTree.Kind.NULL, "", type, List.of());
            case Literal literal ->
                new ExpressionTree(
                        ExpressionTree.Kind.CONSTANT,
                        text(literal.type(), literal.value().getValue()),
                        type,
                        List.of());
            case Apply apply ->
                new ExpressionTree(
                        ExpressionTree.Kind.CALL,
                        apply.function(),
                        type,
                        apply.arguments().stream().map(ExpressionTrees::of).toList());
        };
    }

    /** Returns text that differs for values that differ. */
    private static String text(Type type, @Nullable Object value) {
        return switch (value) {
            case null -> "null";
            case Slice slice -> slice.length() + ":" + HexFormat.of().formatHex(slice.getBytes());
            case Block block
            when type instanceof ArrayType array ->
                IntStream.range(0, block.getPositionCount())
                        .mapToObj(position ->
                                text(array.getElementType(), readNativeValue(array.getElementType(), block, position)))
                        .collect(joining(",", "[", "]"));
            case Long _, Double _, Boolean _, Int128 _ -> value.toString();
            default -> {
                if (!type.getTypeParameters().isEmpty()) {
                    // A map or a row has no spelling that is sure to be unique, so it equals nothing.
                    yield Ids.random();
                }
                yield String.valueOf(type.getObjectValue(writeNativeValue(type, value), 0));
            }
        };
    }

    /**
     * Returns whether an expression over a model's aliases has the value of a form on every row for which the form
     * could be computed. It sees through widening casts and the order of operands. Integer arithmetic may be wider in
     * the query, but not narrower, since that might overflow where the build did not.
     */
    public static boolean matches(Expr expression, ExpressionTree stored) {
        ExpressionTree tree = unwiden(stored);
        return switch (Exprs.unwiden(expression)) {
            case Field field ->
                tree.kind() == ExpressionTree.Kind.COLUMN && isColumn(field, tree.text()) && sameType(field, tree);
            case Literal literal -> {
                ExpressionTree own = of(literal);
                yield own.kind() == tree.kind()
                        && own.text().equals(tree.text())
                        && sameFamily(own.type(), tree.type());
            }
            case Apply apply ->
                tree.kind() == ExpressionTree.Kind.CALL
                        && tree.text().equals(apply.function())
                        && tree.arguments().size() == apply.arguments().size()
                        && callMatches(apply, tree);
        };
    }

    private static boolean isColumn(Field field, String qualifiedName) {
        return qualifiedName.length()
                        == field.relation().length() + 1 + field.name().length()
                && qualifiedName.equals(field.relation() + "." + field.name());
    }

    private static boolean callMatches(Apply apply, ExpressionTree tree) {
        boolean integers = ARITHMETIC.contains(apply.function()) && INTEGERS.contains(tree.type());
        if (integers
                ? INTEGERS.indexOf(apply.type().getDisplayName()) < INTEGERS.indexOf(tree.type())
                : !sameType(apply, tree)) {
            return false;
        }
        Predicate<List<Expr>> inOrder = arguments -> IntStream.range(0, arguments.size())
                .allMatch(index -> (integers
                                || sameType(
                                        arguments.get(index), tree.arguments().get(index)))
                        && matches(arguments.get(index), tree.arguments().get(index)));
        return inOrder.test(apply.arguments())
                || (COMMUTATIVE.contains(apply.function())
                        && inOrder.test(apply.arguments().reversed()));
    }

    /** Returns a form without the widening casts around it. */
    public static ExpressionTree unwiden(ExpressionTree tree) {
        if (tree.kind() == ExpressionTree.Kind.CALL && tree.text().equals(CAST_FUNCTION_NAME.getName())) {
            ExpressionTree operand = tree.arguments().getFirst();
            boolean wider = (INTEGERS.contains(operand.type())
                            && INTEGERS.indexOf(operand.type()) <= INTEGERS.indexOf(tree.type()))
                    || (operand.type().startsWith("varchar") && tree.type().equals("varchar"));
            return wider ? unwiden(operand) : tree;
        }
        return tree;
    }

    private static boolean sameType(Expr expression, ExpressionTree tree) {
        return expression.type().getDisplayName().equals(tree.type());
    }

    private static boolean sameFamily(String left, String right) {
        return left.equals(right)
                || (INTEGERS.contains(left) && INTEGERS.contains(right))
                || (left.startsWith("varchar") && right.startsWith("varchar"));
    }

    /**
     * Returns whether the form has the same value in a session as it had in the builder's, which is in UTC and US
     * English.
     */
    public static boolean holdsIn(ExpressionTree tree, TimeZoneKey zone, Locale locale) {
        if (tree.kind() != ExpressionTree.Kind.CALL) {
            return true;
        }
        boolean takesZone = hasZone(tree) && tree.arguments().stream().noneMatch(ExpressionTrees::hasZone);
        return (!takesZone || zone.equals(TimeZoneKey.UTC_KEY))
                && (!LOCALISED.contains(tree.text()) || locale.equals(Locale.US) || locale.equals(Locale.ENGLISH))
                && tree.arguments().stream().allMatch(argument -> holdsIn(argument, zone, locale));
    }

    private static boolean hasZone(ExpressionTree tree) {
        return tree.type().contains("with time zone");
    }
}
