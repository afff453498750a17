package io.trinokylin.plugin.function;

import static io.trino.spi.StandardErrorCode.NUMERIC_VALUE_OUT_OF_RANGE;

import io.trino.spi.TrinoException;
import io.trino.spi.function.Constraint;
import io.trino.spi.function.LiteralParameters;
import io.trino.spi.function.ScalarFunction;
import io.trino.spi.function.SqlType;
import io.trino.spi.type.Decimals;
import io.trino.spi.type.Int128;
import io.trino.spi.type.StandardTypes;
import io.trinokylin.offer.Functions;
import io.trinokylin.plugin.measure.Results;
import java.math.BigInteger;

/** The hidden functions with which the add-on finishes sums of decimals. */
public final class DecimalFunctions {
    private DecimalFunctions() {}

    /** Finishes an {@code avg} that was split into sums and counts, with Trino's rounding. */
    @ScalarFunction(value = Functions.DECIMAL_AVERAGE, hidden = true)
    @LiteralParameters("s")
    @SqlType("decimal(38, s)")
    public static Int128 average(@SqlType("decimal(38, s)") Int128 sum, @SqlType(StandardTypes.BIGINT) long count) {
        return Int128.valueOf(Results.roundedQuotient(sum.toBigInteger(), count));
    }

    @ScalarFunction(value = Functions.DECIMAL_PRODUCT, hidden = true)
    @LiteralParameters({"s", "t", "u"})
    @Constraint(variable = "u", expression = "s + t")
    @SqlType("decimal(38, u)")
    public static Int128 product(@SqlType("decimal(38, s)") Int128 sum, @SqlType("decimal(38, t)") Int128 factor) {
        BigInteger product = sum.toBigInteger().multiply(factor.toBigInteger());
        if (Decimals.overflows(product, Decimals.MAX_PRECISION)) {
            throw new TrinoException(NUMERIC_VALUE_OUT_OF_RANGE, "Decimal overflow");
        }
        return Int128.valueOf(product);
    }
}
