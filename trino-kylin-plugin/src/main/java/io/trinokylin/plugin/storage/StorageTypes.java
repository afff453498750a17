package io.trinokylin.plugin.storage;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.VarbinaryType.VARBINARY;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.Fixed12Block;
import io.trino.spi.block.Fixed12BlockBuilder;
import io.trino.spi.block.IntArrayBlock;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.CharType;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.MapType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import io.trino.spi.type.VarcharType;
import io.trinokylin.plugin.vector.Comparisons;
import java.util.function.ObjIntConsumer;

/** Maps types that Parquet cannot hold exactly, such as those with a time zone, to ones that hold their bits. */
public final class StorageTypes {
    private static final int FIXED12_BYTES = 12;

    private StorageTypes() {}

    public static Type of(Type type) {
        if (isNative(type)) {
            return type;
        }
        if (type.getValueBlockType() == LongArrayBlock.class) {
            return BIGINT;
        }
        if (type.getValueBlockType() == IntArrayBlock.class) {
            return INTEGER;
        }
        if (type.getValueBlockType() == Fixed12Block.class || type.getJavaType() == Slice.class) {
            return VARBINARY;
        }
        throw new TrinoException(NOT_SUPPORTED, "A cuboid cannot hold values of type " + type.getDisplayName());
    }

    private static boolean isNative(Type type) {
        if (type instanceof ArrayType || type instanceof MapType || type instanceof RowType) {
            // Grouping would merge a nested zero with a negative one, which an expression could tell apart.
            return type.getTypeParameters().stream().allMatch(part -> isNative(part) && !TypeUtils.typeHasNaN(part))
                    && !(type instanceof RowType row
                            && row.getFields().stream()
                                    .anyMatch(field -> field.getName().isEmpty()));
        }
        return Comparisons.sortsAsLong(type)
                || TypeUtils.typeHasNaN(type)
                || type.equals(BOOLEAN)
                || type.equals(VARBINARY)
                || type instanceof DecimalType
                || type instanceof VarcharType
                || type instanceof CharType;
    }

    static Block encode(Type type, Block block) {
        if (type.equals(VARBINARY) || !of(type).equals(VARBINARY)) {
            return block;
        }
        return convert(block, VARBINARY, (builder, row) -> {
            if (block.getUnderlyingValueBlock() instanceof Fixed12Block values) {
                int position = block.getUnderlyingValuePosition(row);
                Slice bytes = Slices.allocate(FIXED12_BYTES);
                bytes.setLong(0, values.getFixed12First(position));
                bytes.setInt(Long.BYTES, values.getFixed12Second(position));
                VARBINARY.writeSlice(builder, bytes);
            } else {
                VARBINARY.writeSlice(builder, type.getSlice(block, row));
            }
        });
    }

    static Block decode(Type type, Block block) {
        if (type.equals(VARBINARY) || !of(type).equals(VARBINARY)) {
            return block;
        }
        return convert(block, type, (builder, row) -> {
            Slice bytes = VARBINARY.getSlice(block, row);
            if (builder instanceof Fixed12BlockBuilder fixed) {
                fixed.writeFixed12(bytes.getLong(0), bytes.getInt(Long.BYTES));
            } else {
                type.writeSlice(builder, bytes);
            }
        });
    }

    private static Block convert(Block block, Type target, ObjIntConsumer<BlockBuilder> writer) {
        BlockBuilder builder = target.createBlockBuilder(null, block.getPositionCount());
        for (int row = 0; row < block.getPositionCount(); row++) {
            if (block.isNull(row)) {
                builder.appendNull();
            } else {
                writer.accept(builder, row);
            }
        }
        return builder.build();
    }
}
