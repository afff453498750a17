package io.trinokylin.plugin.expr;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.trino.spi.TrinoException;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Int128;
import io.trino.spi.type.Type;
import io.trinokylin.store.model.RowFilter;
import java.util.HexFormat;
import java.util.function.Function;

/** Converts between conditions and the way in which a model stores its filter. */
public final class Restrictions {
    private Restrictions() {}

    public static RowFilter.Restriction of(Condition condition) {
        Type type = condition.expression().type();
        if (!type.isOrderable()
                || !(type.getJavaType().isPrimitive()
                        || type.getJavaType() == Slice.class
                        || type.getJavaType() == Int128.class)) {
            throw new TrinoException(
                    NOT_SUPPORTED, "A model's filter cannot compare values of type " + type.getDisplayName());
        }
        Function<Object, String> text =
                value -> value instanceof Slice bytes ? HexFormat.of().formatHex(bytes.getBytes()) : value.toString();
        return new RowFilter.Restriction(
                ExpressionTrees.of(condition.expression()),
                condition.domain().getValues().getRanges().getOrderedRanges().stream()
                        .map(range -> new RowFilter.Range(
                                range.getLowValue().map(text),
                                range.isLowInclusive(),
                                range.getHighValue().map(text),
                                range.isHighInclusive()))
                        .toList(),
                condition.domain().isNullAllowed());
    }

    public static Domain domain(RowFilter.Restriction restriction, Type type) {
        return Domain.create(
                ValueSet.copyOfRanges(
                        type,
                        restriction.ranges().stream()
                                .map(range -> {
                                    Range above = range.low()
                                            .map(text -> range.lowIncluded()
                                                    ? Range.greaterThanOrEqual(type, value(type, text))
                                                    : Range.greaterThan(type, value(type, text)))
                                            .orElse(Range.all(type));
                                    Range below = range.high()
                                            .map(text -> range.highIncluded()
                                                    ? Range.lessThanOrEqual(type, value(type, text))
                                                    : Range.lessThan(type, value(type, text)))
                                            .orElse(Range.all(type));
                                    return above.intersect(below).orElseThrow();
                                })
                                .toList()),
                restriction.nulls());
    }

    private static Object value(Type type, String text) {
        Class<?> kind = type.getJavaType();
        if (kind == long.class) {
            return Long.valueOf(text);
        }
        if (kind == double.class) {
            return Double.valueOf(text);
        }
        if (kind == boolean.class) {
            return Boolean.valueOf(text);
        }
        return kind == Slice.class ? Slices.wrappedBuffer(HexFormat.of().parseHex(text)) : Int128.valueOf(text);
    }
}
