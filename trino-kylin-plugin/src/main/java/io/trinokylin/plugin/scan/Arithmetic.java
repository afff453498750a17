package io.trinokylin.plugin.scan;

import static io.trino.spi.StandardErrorCode.NUMERIC_VALUE_OUT_OF_RANGE;
import static io.trino.spi.expression.StandardFunctions.ADD_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.CAST_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.MULTIPLY_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.SUBTRACT_FUNCTION_NAME;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.RealType.REAL;
import static io.trinokylin.plugin.vector.Types.scale;

import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Decimals;
import io.trino.spi.type.Int128;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.expr.Expr.Apply;
import io.trinokylin.plugin.vector.Blocks;
import io.trinokylin.plugin.vector.Types;
import io.trinokylin.plugin.vector.Vector;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntFunction;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Widening casts and exact {@code + - *}, a vector at a time. These are all that the connector computes on raw rows.
 */
public final class Arithmetic {
    private Arithmetic() {}

    /** Returns whether the whole expression is made of columns, constants and such operations. */
    public static boolean supports(Expr expression) {
        if (!(expression instanceof Apply apply)) {
            return true;
        }
        return apply.arguments().stream().allMatch(Arithmetic::supports)
                && (apply.calls(CAST_FUNCTION_NAME) ? isWidening(apply) : isExact(apply));
    }

    /** Returns whether a cast keeps every digit that fits, or makes a double of an integer or a real. */
    public static boolean isWidening(Apply cast) {
        Type from = cast.argument(0).type();
        return Types.widens(from, cast.type())
                || (cast.type().equals(DOUBLE) && (from.equals(REAL) || Types.isInteger(from)))
                || (cast.type() instanceof DecimalType to
                        && (Types.isInteger(from) || from instanceof DecimalType)
                        && scale(from) <= to.getScale());
    }

    /** Returns whether a call adds, subtracts or multiplies numbers, and drops no digit of a decimal. */
    public static boolean isExact(Apply apply) {
        boolean multiply = apply.calls(MULTIPLY_FUNCTION_NAME);
        if (!multiply && !apply.calls(ADD_FUNCTION_NAME) && !apply.calls(SUBTRACT_FUNCTION_NAME)) {
            return false;
        }
        Type left = apply.argument(0).type();
        Type right = apply.argument(1).type();
        if (apply.type() instanceof DecimalType result && left instanceof DecimalType && right instanceof DecimalType) {
            return result.getScale() == (multiply ? scale(left) + scale(right) : Math.max(scale(left), scale(right)));
        }
        return left.equals(apply.type())
                && right.equals(apply.type())
                && (Types.isInteger(left) || TypeUtils.typeHasNaN(left));
    }

    static Block apply(Apply apply, List<Vector> arguments) {
        Vector left = arguments.getFirst();
        Vector right = arguments.getLast();
        boolean cast = apply.calls(CAST_FUNCTION_NAME);
        if (cast && Types.widens(left.type(), apply.type())) {
            return Blocks.retype(left, apply.type());
        }
        boolean[] nulls = either(left.nulls(), right.nulls());
        try {
            if (apply.type() instanceof DecimalType type) {
                return decimals(apply, type, left, right, nulls);
            }
            LongBinaryOperator operation = cast ? toDouble(left.type()) : operation(apply);
            long[] first = left.bits();
            long[] second = right.bits();
            long[] results = new long[first.length];
            for (int row = 0; row < results.length; row++) {
                results[row] = nulls != null && nulls[row] ? 0 : operation.applyAsLong(first[row], second[row]);
            }
            return Vector.toBlock(apply.type(), results, nulls);
        } catch (ArithmeticException e) {
            throw new TrinoException(NUMERIC_VALUE_OUT_OF_RANGE, apply.type() + " overflow in " + apply, e);
        }
    }

    private static LongBinaryOperator toDouble(Type from) {
        return from.equals(REAL)
                ? (value, _) -> Double.doubleToRawLongBits(Float.intBitsToFloat((int) value))
                : (value, _) -> Double.doubleToRawLongBits((double) value);
    }

    private static LongBinaryOperator operation(Apply apply) {
        // A float's sum, difference or product, rounded from the double one, is the float operation's own result.
        DoubleBinaryOperator floating =
                choose(apply, Double::sum, (left, right) -> left - right, (left, right) -> left * right);
        if (apply.type().equals(DOUBLE)) {
            return (left, right) -> Double.doubleToRawLongBits(
                    floating.applyAsDouble(Double.longBitsToDouble(left), Double.longBitsToDouble(right)));
        }
        if (apply.type().equals(REAL)) {
            return (left, right) -> Float.floatToRawIntBits((float)
                    floating.applyAsDouble(Float.intBitsToFloat((int) left), Float.intBitsToFloat((int) right)));
        }
        LongBinaryOperator exact = choose(apply, Math::addExact, Math::subtractExact, Math::multiplyExact);
        long max = (long) apply.type().getRange().orElseThrow().getMax();
        return (left, right) -> {
            long result = exact.applyAsLong(left, right);
            if (result > max || result < -max - 1) {
                throw new ArithmeticException();
            }
            return result;
        };
    }

    private static Block decimals(
            Apply apply, DecimalType type, Vector left, Vector right, boolean @Nullable [] nulls) {
        BinaryOperator<BigDecimal> operation = apply.calls(CAST_FUNCTION_NAME)
                ? (value, _) -> value
                : choose(apply, BigDecimal::add, BigDecimal::subtract, BigDecimal::multiply);
        IntFunction<BigDecimal> first = decimalReader(left);
        IntFunction<BigDecimal> second = decimalReader(right);
        int count = left.block().getPositionCount();
        BlockBuilder results = type.createBlockBuilder(null, count);
        for (int row = 0; row < count; row++) {
            if (nulls != null && nulls[row]) {
                results.appendNull();
                continue;
            }
            BigDecimal unscaled =
                    operation.apply(first.apply(row), second.apply(row)).movePointRight(type.getScale());
            if (unscaled.precision() > type.getPrecision()) {
                throw new ArithmeticException();
            }
            if (type.isShort()) {
                type.writeLong(results, unscaled.longValue());
            } else {
                type.writeObject(
                        results,
                        unscaled.precision() <= Decimals.MAX_SHORT_PRECISION
                                ? Int128.valueOf(unscaled.longValue())
                                : Int128.valueOf(unscaled.toBigInteger()));
            }
        }
        return results.build();
    }

    private static IntFunction<BigDecimal> decimalReader(Vector values) {
        int scale = scale(values.type());
        if (Vector.fitsInBits(values.type())) {
            long[] bits = values.bits();
            return row -> BigDecimal.valueOf(bits[row], scale);
        }
        return row -> Decimals.readBigDecimal((DecimalType) values.type(), values.block(), row);
    }

    private static <T> T choose(Apply apply, T add, T subtract, T multiply) {
        if (apply.calls(ADD_FUNCTION_NAME)) {
            return add;
        }
        return apply.calls(SUBTRACT_FUNCTION_NAME) ? subtract : multiply;
    }

    private static boolean @Nullable [] either(boolean @Nullable [] left, boolean @Nullable [] right) {
        if (left == null || right == null) {
            return left == null ? right : left;
        }
        boolean[] both = new boolean[left.length];
        for (int row = 0; row < both.length; row++) {
            both[row] = left[row] || right[row];
        }
        return both;
    }
}
