package io.trinokylin.plugin.vector;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.airlift.slice.SliceOutput;
import io.trino.spi.TrinoException;
import io.trino.spi.block.ArrayBlock;
import io.trino.spi.block.Block;
import io.trino.spi.block.ByteArrayBlock;
import io.trino.spi.block.Fixed12Block;
import io.trino.spi.block.Int128ArrayBlock;
import io.trino.spi.block.IntArrayBlock;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.block.MapBlock;
import io.trino.spi.block.RowBlock;
import io.trino.spi.block.ShortArrayBlock;
import io.trino.spi.block.SqlMap;
import io.trino.spi.block.VariableWidthBlock;
import io.trino.spi.block.VariantBlock;
import io.trino.spi.type.MapType;
import io.trino.spi.type.TimeWithTimeZoneType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;

/**
 * The bytes of a value. They differ for any two values that an expression could tell apart, even where SQL calls the
 * two equal.
 */
public final class ValueBytes {
    private ValueBytes() {}

    /**
     * Returns whether two values of the type can be equal in SQL and yet differ: in the sign of zero, in their zone, or
     * in the order of a map.
     */
    public static boolean differWhenEqual(Type type) {
        return TypeUtils.typeHasNaN(type)
                || type instanceof TimestampWithTimeZoneType
                || type instanceof TimeWithTimeZoneType
                || type instanceof MapType
                || type.getTypeParameters().stream().anyMatch(ValueBytes::differWhenEqual);
    }

    public static Slice of(Block block, int position) {
        DynamicSliceOutput output = new DynamicSliceOutput(32);
        write(block, position, output);
        return output.slice();
    }

    /**
     * No value's bytes are the start of another's. Checksums that are stored derive from them, so they must not change.
     */
    public static void write(Block block, int row, SliceOutput output) {
        output.writeBoolean(block.isNull(row));
        if (block.isNull(row)) {
            return;
        }
        int position = block.getUnderlyingValuePosition(row);
        switch (block.getUnderlyingValueBlock()) {
            case ByteArrayBlock values -> output.writeByte(values.getByte(position));
            case ShortArrayBlock values -> output.writeShort(values.getShort(position));
            case IntArrayBlock values -> output.writeInt(values.getInt(position));
            case LongArrayBlock values -> output.writeLong(values.getLong(position));
            case Fixed12Block values ->
                output.appendLong(values.getFixed12First(position)).writeInt(values.getFixed12Second(position));
            case Int128ArrayBlock values ->
                output.appendLong(values.getInt128High(position)).writeLong(values.getInt128Low(position));
            case VariableWidthBlock values ->
                output.appendInt(values.getSliceLength(position))
                        .writeBytes(
                                values.getRawSlice(),
                                values.getRawSliceOffset(position),
                                values.getSliceLength(position));
            case ArrayBlock values -> writeAll(values.getArray(position), output);
            case RowBlock values -> values.getFieldBlocks().forEach(field -> write(field, position, output));
            case MapBlock values -> {
                SqlMap map = values.getMap(position);
                writeAll(map.getRawKeyBlock().getRegion(map.getRawOffset(), map.getSize()), output);
                writeAll(map.getRawValueBlock().getRegion(map.getRawOffset(), map.getSize()), output);
            }
            case VariantBlock values -> {
                write(values.getMetadata(), position, output);
                write(values.getValues(), position, output);
            }
            default ->
                throw new TrinoException(
                        NOT_SUPPORTED,
                        "A cube cannot compare values that are held in "
                                + block.getUnderlyingValueBlock().getClass().getSimpleName());
        }
    }

    private static void writeAll(Block elements, SliceOutput output) {
        output.writeInt(elements.getPositionCount());
        for (int position = 0; position < elements.getPositionCount(); position++) {
            write(elements, position, output);
        }
    }
}
