package io.trinokylin.plugin.function;

import io.trino.spi.function.LiteralParameters;
import io.trino.spi.function.ScalarFunction;
import io.trino.spi.function.SqlType;
import io.trino.spi.type.Int128;
import io.trino.spi.type.StandardTypes;
import io.trinokylin.offer.Functions;
import io.trinokylin.plugin.measure.Results;

/** Finishes an {@code avg} of decimals that the add-on has split into sums and counts, with Trino's rounding. */
public final class DecimalAverage {
    private DecimalAverage() {}

    @ScalarFunction(value = Functions.DECIMAL_AVERAGE, hidden = true)
    @LiteralParameters("s")
    @SqlType("decimal(38, s)")
    public static Int128 average(@SqlType("decimal(38, s)") Int128 sum, @SqlType(StandardTypes.BIGINT) long count) {
        return Int128.valueOf(Results.roundedQuotient(sum.toBigInteger(), count));
    }
}
