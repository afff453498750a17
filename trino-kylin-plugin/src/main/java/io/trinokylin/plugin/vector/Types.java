package io.trinokylin.plugin.vector;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.RealType.REAL;
import static io.trino.spi.type.SmallintType.SMALLINT;
import static io.trino.spi.type.TinyintType.TINYINT;

import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarcharType;
import java.util.List;

/** Facts about Trino's types. */
public final class Types {
    private static final List<Type> INTEGERS = List.of(TINYINT, SMALLINT, INTEGER, BIGINT);

    private Types() {}

    public static boolean isInteger(Type type) {
        return INTEGERS.contains(type);
    }

    /** Returns whether a type is an integer or a decimal. */
    public static boolean isExact(Type type) {
        return isInteger(type) || type instanceof DecimalType;
    }

    public static boolean isNumber(Type type) {
        return isExact(type) || type.equals(DOUBLE) || type.equals(REAL);
    }

    /** Returns a decimal's digits after the point, and 0 for any other type. */
    public static int scale(Type type) {
        return type instanceof DecimalType decimal ? decimal.getScale() : 0;
    }

    /** Returns whether every value of one type is a value of the other, with the same representation in Java. */
    public static boolean widens(Type from, Type to) {
        if (from instanceof VarcharType source && to instanceof VarcharType target) {
            return target.isUnbounded()
                    || (!source.isUnbounded() && source.getBoundedLength() <= target.getBoundedLength());
        }
        return from.equals(to) || (isInteger(from) && INTEGERS.indexOf(from) <= INTEGERS.indexOf(to));
    }
}
