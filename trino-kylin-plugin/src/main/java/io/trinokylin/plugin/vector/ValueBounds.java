package io.trinokylin.plugin.vector;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.type.BooleanType.BOOLEAN;

import com.google.common.base.Utf8;
import io.airlift.slice.Slice;
import io.trino.spi.block.Block;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarcharType;
import io.trinokylin.store.segment.Bounds;
import java.util.Comparator;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Converts between a dimension's values and the bounds that a segment records of them. */
public final class ValueBounds {
    private static final int MAX_TEXT_BYTES = 64;

    private ValueBounds() {}

    /** Returns nothing for types that have no bounds, and for text that is long or is not UTF-8. */
    public static Optional<Bounds> of(Type type, Block values) {
        IntPredicate present = position -> !values.isNull(position);
        if (Comparisons.sortsAsLong(type) || type.equals(BOOLEAN)) {
            long[] bits = new Vector(type, values).bits();
            LongSummaryStatistics range = IntStream.range(0, bits.length)
                    .filter(present)
                    .mapToLong(position -> bits[position])
                    .summaryStatistics();
            return Optional.of(new Bounds(
                    true,
                    Optional.of(Long.toString(range.getMin())).filter(_ -> range.getCount() > 0),
                    Optional.of(Long.toString(range.getMax())).filter(_ -> range.getCount() > 0),
                    values.hasNull()));
        }
        if (!(type instanceof VarcharType)) {
            return Optional.empty();
        }
        Supplier<Stream<Slice>> texts = () -> IntStream.range(0, values.getPositionCount())
                .filter(present)
                .mapToObj(position -> type.getSlice(values, position));
        Optional<Slice> min = texts.get().min(Comparator.naturalOrder());
        Optional<Slice> max = texts.get().max(Comparator.naturalOrder());
        if (Stream.concat(min.stream(), max.stream())
                .anyMatch(text -> text.length() > MAX_TEXT_BYTES || !Utf8.isWellFormed(text.getBytes()))) {
            return Optional.empty();
        }
        return Optional.of(
                new Bounds(false, min.map(Slice::toStringUtf8), max.map(Slice::toStringUtf8), values.hasNull()));
    }

    public static Domain toDomain(Bounds bounds, Type type) {
        Function<String, Object> value = text -> {
            if (type.equals(BOOLEAN)) {
                return text.equals("1");
            }
            return bounds.numeric() ? Long.valueOf(text) : utf8Slice(text);
        };
        ValueSet values = bounds.min()
                .map(min -> ValueSet.ofRanges(Range.range(
                        type, value.apply(min), true, value.apply(bounds.max().orElseThrow()), true)))
                .orElse(ValueSet.none(type));
        return Domain.create(values, bounds.nulls());
    }
}
