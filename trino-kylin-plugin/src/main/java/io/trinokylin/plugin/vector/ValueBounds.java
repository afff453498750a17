package io.trinokylin.plugin.vector;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.type.BooleanType.BOOLEAN;

import com.google.common.base.Utf8;
import io.airlift.slice.Slice;
import io.trino.spi.block.Block;
import io.trino.spi.block.Int128ArrayBlock;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarcharType;
import io.trinokylin.store.segment.Bounds;
import io.trinokylin.store.segment.Extent;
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

    /** Returns the bounds that {@link Bounds#ofValues} describes. */
    public static Bounds ofValues(Vector values) {
        Type type = values.type();
        Block block = values.block();
        int count = block.getPositionCount();
        Extent extent;
        if (Comparisons.sortsAsLong(type)) {
            extent = TimeValues.extent(values, 0, count);
        } else if (Types.isNumber(type)) {
            double magnitude = 0;
            for (double value : type instanceof DecimalType ? unscaled(block) : values.doubles()) {
                magnitude = Math.max(magnitude, Math.abs(value));
            }
            // The cast saturates.
            long bound = Double.isNaN(magnitude) ? Long.MAX_VALUE : (long) Math.ceil(Math.nextUp(magnitude));
            extent = new Extent(-bound, bound, values.nulls() != null);
        } else {
            extent = new Extent(Long.MIN_VALUE, Long.MAX_VALUE, block.mayHaveNull() && block.hasNull());
        }
        boolean any = extent.min() <= extent.max();
        return new Bounds(
                true,
                Optional.of(Long.toString(extent.min())).filter(_ -> any),
                Optional.of(Long.toString(extent.max())).filter(_ -> any),
                extent.nulls());
    }

    /** Returns long decimals without their point, and infinity for those that take over 64 bits. */
    private static double[] unscaled(Block block) {
        Int128ArrayBlock entries = (Int128ArrayBlock) block.getUnderlyingValueBlock();
        double[] values = new double[block.getPositionCount()];
        for (int row = 0; row < values.length; row++) {
            int position = block.getUnderlyingValuePosition(row);
            if (!entries.isNull(position)) {
                long low = entries.getInt128Low(position);
                values[row] = entries.getInt128High(position) == low >> 63 ? (double) low : Double.POSITIVE_INFINITY;
            }
        }
        return values;
    }

    /** Returns a bound on the absolute value of numbers that have some {@link Bounds#ofValues}. */
    public static double magnitude(Bounds bounds, Type type) {
        double unscaled = Stream.concat(bounds.min().stream(), bounds.max().stream())
                .mapToDouble(text -> Math.abs(Double.parseDouble(text)))
                .max()
                .orElse(0);
        return unscaled >= 0x1p63 ? Double.POSITIVE_INFINITY : unscaled / Math.pow(10, Types.scale(type));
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
