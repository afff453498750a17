package io.trinokylin.plugin.vector;

import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.RealType.REAL;

import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.IntArrayBlock;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Decimals;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A column of one batch. Types that fit in 64 bits are unpacked once, however many consumers read them. */
public final class Vector {
    private final Type type;
    private final Block block;
    private long @Nullable [] bits;
    private boolean @Nullable [] nulls;

    public Vector(Type type, Block block) {
        this.type = type;
        this.block = block;
    }

    /** Returns whether {@link #bits} can hold the type's values. */
    public static boolean fitsInBits(Type type) {
        return type.getJavaType().isPrimitive();
    }

    /** Returns a block of the given values. */
    public static Block toBlock(Type type, long[] bits, boolean @Nullable [] nulls) {
        if (nulls == null && type.getValueBlockType() == LongArrayBlock.class) {
            return new LongArrayBlock(bits.length, Optional.empty(), bits);
        }
        BlockBuilder builder = type.createBlockBuilder(null, bits.length);
        for (int row = 0; row < bits.length; row++) {
            if (nulls != null && nulls[row]) {
                builder.appendNull();
            } else if (type.getJavaType() == long.class) {
                type.writeLong(builder, bits[row]);
            } else if (type.getJavaType() == double.class) {
                type.writeDouble(builder, Double.longBitsToDouble(bits[row]));
            } else {
                type.writeBoolean(builder, bits[row] != 0);
            }
        }
        return builder.buildValueBlock();
    }

    public Type type() {
        return type;
    }

    public Block block() {
        return block;
    }

    /** Returns each row's value as raw bits, with zero for NULL. The array must not be changed. */
    public synchronized long[] bits() {
        if (bits == null) {
            long[] values = unpack(block);
            boolean[] missing = nulls();
            for (int row = 0; missing != null && row < values.length; row++) {
                values[row] = missing[row] ? 0 : values[row];
            }
            bits = values;
        }
        return bits;
    }

    /** Returns bits that are equal for values that DISTINCT takes as one: there is one zero and one NaN. */
    public long[] distinctBits() {
        return TypeUtils.typeHasNaN(type)
                ? Arrays.stream(doubles())
                        .mapToLong(value -> Double.doubleToLongBits(value + 0.0))
                        .toArray()
                : bits();
    }

    /** Returns the values of a numeric type, with zero for NULL. */
    public double[] doubles() {
        double[] values = new double[block.getPositionCount()];
        if (type instanceof DecimalType decimal) {
            Arrays.setAll(
                    values,
                    row -> block.isNull(row)
                            ? 0
                            : Decimals.readBigDecimal(decimal, block, row).doubleValue());
            return values;
        }
        long[] raw = bits();
        if (type.equals(DOUBLE)) {
            Arrays.setAll(values, row -> Double.longBitsToDouble(raw[row]));
        } else if (type.equals(REAL)) {
            Arrays.setAll(values, row -> Float.intBitsToFloat((int) raw[row]));
        } else {
            Arrays.setAll(values, row -> (double) raw[row]);
        }
        return values;
    }

    /** Returns which rows are NULL, or null if none is. */
    public synchronized boolean @Nullable [] nulls() {
        if (nulls == null && block.mayHaveNull() && block.hasNull()) {
            nulls = new boolean[block.getPositionCount()];
            for (int row = 0; row < nulls.length; row++) {
                nulls[row] = block.isNull(row);
            }
        }
        return nulls;
    }

    private long[] unpack(Block source) {
        long[] values = new long[source.getPositionCount()];
        switch (source) {
            case LongArrayBlock longs ->
                System.arraycopy(longs.getRawValues(), longs.getRawValuesOffset(), values, 0, values.length);
            case IntArrayBlock ints -> {
                int[] raw = ints.getRawValues();
                int offset = ints.getRawValuesOffset();
                for (int row = 0; row < values.length; row++) {
                    values[row] = raw[offset + row];
                }
            }
            case RunLengthEncodedBlock repeated -> Arrays.fill(values, bitsAt(type, repeated.getValue(), 0));
            case DictionaryBlock dictionary -> {
                int[] ids = dictionary.getRawIds();
                int offset = dictionary.getRawIdsOffset();
                ValueBlock entries = dictionary.getDictionary();
                if (entries.getPositionCount() < values.length) {
                    long[] unpacked = unpack(entries);
                    for (int row = 0; row < values.length; row++) {
                        values[row] = unpacked[ids[offset + row]];
                    }
                    break;
                }
                for (int row = 0; row < values.length; row++) {
                    values[row] = bitsAt(type, entries, ids[offset + row]);
                }
            }
            default -> Arrays.setAll(values, row -> bitsAt(type, source, row));
        }
        return values;
    }

    static long bitsAt(Type type, Block block, int position) {
        if (block instanceof LongArrayBlock longs) {
            return longs.getLong(position);
        }
        if (block instanceof IntArrayBlock ints) {
            return ints.getInt(position);
        }
        if (type.getJavaType() == boolean.class) {
            return type.getBoolean(block, position) ? 1 : 0;
        }
        return type.getLong(block, position);
    }
}
