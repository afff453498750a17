package io.trinokylin.plugin.vector;

import io.trino.spi.block.Block;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.type.Type;

/** Operations on Trino's blocks that avoid copying values. */
public final class Blocks {
    private Blocks() {}

    /** Returns the values at the given positions without copying them. */
    public static Block gather(Block block, int[] positions) {
        if (block instanceof DictionaryBlock indexed && indexed.getRawIdsOffset() == 0) {
            return DictionaryBlock.create(
                    positions.length, indexed.getDictionary(), gather(indexed.getRawIds(), positions));
        }
        return DictionaryBlock.create(positions.length, block, positions);
    }

    public static int[] gather(int[] values, int[] positions) {
        int[] gathered = new int[positions.length];
        for (int index = 0; index < gathered.length; index++) {
            gathered[index] = values[positions[index]];
        }
        return gathered;
    }

    /**
     * Readies a block for Trino, which would size, and may keep, the whole of a dictionary that is larger than the
     * block.
     */
    public static Block compact(Block block) {
        return block instanceof DictionaryBlock indexed
                        && indexed.getDictionary().getPositionCount() > block.getPositionCount()
                ? indexed.getDictionary()
                        .copyPositions(indexed.getRawIds(), indexed.getRawIdsOffset(), block.getPositionCount())
                : block;
    }

    /** Converts between types that differ only in width, for values that fit both. */
    public static Block retype(Vector values, Type type) {
        return values.type().equals(type) || !Types.isInteger(type) || !Types.isInteger(values.type())
                ? values.block()
                : Vector.toBlock(type, values.bits(), values.nulls());
    }
}
