package io.trinokylin.plugin.scan;

import static io.trino.spi.type.TypeUtils.readNativeValue;

import io.trino.spi.block.Block;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarcharType;
import io.trinokylin.plugin.vector.Comparisons;
import io.trinokylin.plugin.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds the rows of a column whose values are in a domain. */
final class DomainFilter {
    private static final byte IN = 1;
    private static final byte OUT = 2;

    private final Type type;
    private final Domain domain;
    private final LongPredicate numbers;
    private final Predicate<Object> objects;
    private @Nullable ValueBlock dictionary;
    private byte[] verdicts = new byte[0];

    DomainFilter(Domain domain) {
        this.type = domain.getType();
        this.domain = domain;
        this.numbers = Comparisons.sortsAsLong(type)
                ? numberTest(domain.getValues().getRanges().getOrderedRanges())
                : _ -> false;
        if (type instanceof VarcharType && domain.getValues().isDiscreteSet()) {
            this.objects = Set.copyOf(domain.getValues().getDiscreteSet())::contains;
        } else {
            this.objects = domain.getValues()::containsValue;
        }
    }

    private static LongPredicate numberTest(List<Range> all) {
        List<Range> ranges = all.stream().filter(range -> !isBeyond(range)).toList();
        long[] lows = ranges.stream()
                .mapToLong(range -> range.isLowUnbounded()
                        ? Long.MIN_VALUE
                        : (long) range.getLowBoundedValue() + (range.isLowInclusive() ? 0 : 1))
                .toArray();
        long[] highs = ranges.stream()
                .mapToLong(range -> range.isHighUnbounded()
                        ? Long.MAX_VALUE
                        : (long) range.getHighBoundedValue() - (range.isHighInclusive() ? 0 : 1))
                .toArray();
        if (lows.length == 1) {
            long low = lows[0];
            long high = highs[0];
            return value -> value >= low && value <= high;
        }
        return value -> {
            int found = Arrays.binarySearch(lows, value);
            int range = found >= 0 ? found : -found - 2;
            return range >= 0 && value <= highs[range];
        };
    }

    /** Returns whether the range lies above the greatest long or below the least. */
    private static boolean isBeyond(Range range) {
        return (!range.isLowInclusive() && range.getLowValue().equals(Optional.of(Long.MAX_VALUE)))
                || (!range.isHighInclusive() && range.getHighValue().equals(Optional.of(Long.MIN_VALUE)));
    }

    int[] select(Vector column) {
        Block block = column.block();
        int[] rows = new int[block.getPositionCount()];
        int count = 0;
        if (block instanceof RunLengthEncodedBlock) {
            Arrays.setAll(rows, row -> row);
            count = contains(block, 0) ? rows.length : 0;
        } else if (block instanceof DictionaryBlock indexed) {
            count = selectByDictionary(indexed, rows);
        } else if (Comparisons.sortsAsLong(type) && column.nulls() == null) {
            long[] values = column.bits();
            for (int row = 0; row < rows.length; row++) {
                rows[count] = row;
                count += numbers.test(values[row]) ? 1 : 0;
            }
        } else {
            for (int row = 0; row < rows.length; row++) {
                rows[count] = row;
                count += contains(block, row) ? 1 : 0;
            }
        }
        return count == rows.length ? rows : Arrays.copyOf(rows, count);
    }

    @SuppressWarnings("ReferenceEquality")
    private int selectByDictionary(DictionaryBlock block, int[] rows) {
        ValueBlock entries = block.getDictionary();
        if (entries != dictionary) {
            dictionary = entries;
            verdicts = new byte[entries.getPositionCount()];
        }
        byte[] known = verdicts;
        int[] ids = block.getRawIds();
        int offset = block.getRawIdsOffset();
        int count = 0;
        for (int row = 0; row < rows.length; row++) {
            int id = ids[offset + row];
            if (known[id] == 0) {
                known[id] = contains(entries, id) ? IN : OUT;
            }
            rows[count] = row;
            count += known[id] & IN;
        }
        return count;
    }

    private boolean contains(Block block, int position) {
        if (block.isNull(position)) {
            return domain.isNullAllowed();
        }
        return Comparisons.sortsAsLong(type)
                ? numbers.test(type.getLong(block, position))
                : objects.test(readNativeValue(type, block, position));
    }
}
