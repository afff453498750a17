package io.trinokylin.plugin.vector;

import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static io.trino.spi.type.VarbinaryType.VARBINARY;

import io.trino.spi.BlocksHash;
import io.trino.spi.BlocksHashFactory;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.type.Type;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Numbers a column's distinct values 0, 1, 2 and so on, in order of first appearance. NULL is a value. */
public final class DictionaryEncoder implements CodeSpace {
    private static final int UNKNOWN = -1;

    private final Type type;
    private final BlockBuilder values;
    private final @Nullable BlocksHash objects;
    private final boolean byBytes;
    private final LongIndex longs = new LongIndex();
    private final IntArrayList objectCodes = new IntArrayList();
    private int nullCode = UNKNOWN;
    private @Nullable ValueBlock built;
    private @Nullable ValueBlock dictionary;
    private int[] dictionaryCodes = new int[0];

    private DictionaryEncoder(Type type, @Nullable BlocksHash objects, boolean byBytes) {
        this.byBytes = byBytes;
        this.type = type;
        this.values = type.createBlockBuilder(null, 16);
        this.objects = objects;
    }

    /** Returns a coder that tells apart all that an expression could, such as the two zeros of floating point. */
    public static DictionaryEncoder exact(Type type, BlocksHashFactory hashes) {
        if (Vector.fitsInBits(type)) {
            return new DictionaryEncoder(type, null, false);
        }
        boolean byBytes = ValueBytes.differWhenEqual(type) || !type.isComparable();
        return new DictionaryEncoder(type, hashes.create(List.of(byBytes ? VARBINARY : type), false, 16), byBytes);
    }

    /** Returns a coder that tells apart what GROUP BY does. */
    public static DictionaryEncoder grouping(Type type, BlocksHashFactory hashes) {
        return ValueBytes.differWhenEqual(type)
                ? new DictionaryEncoder(type, hashes.create(List.of(type), false, 16), false)
                : exact(type, hashes);
    }

    public Type type() {
        return type;
    }

    @Override
    public int size() {
        return values.getPositionCount();
    }

    /** Returns the distinct values, each at the position of its code. */
    public ValueBlock values() {
        if (built == null || built.getPositionCount() != size()) {
            built = values.buildValueBlock();
        }
        return built;
    }

    public Block decode(int[] codes) {
        return DictionaryBlock.create(codes.length, values(), codes);
    }

    public int[] encode(Block block) {
        if (objects == null && block instanceof ValueBlock plain && !plain.mayHaveNull()) {
            return encodeBits(plain);
        }
        int[] codes = new int[block.getPositionCount()];
        if (codes.length == 0) {
            return codes;
        }
        switch (block) {
            case RunLengthEncodedBlock repeated -> Arrays.fill(codes, code(repeated.getValue(), 0));
            case DictionaryBlock indexed -> encodeDictionary(indexed, codes);
            case ValueBlock plain -> {
                for (int row = 0; row < codes.length; row++) {
                    codes[row] = code(plain, row);
                }
            }
        }
        return codes;
    }

    private int[] encodeBits(ValueBlock block) {
        int[] codes = longs.getAll(new Vector(type, block).bits());
        for (int row = 0; row < codes.length; row++) {
            if (codes[row] == LongIndex.ABSENT) {
                codes[row] = code(block, row);
            }
        }
        return codes;
    }

    /** Looks each entry up once for as long as blocks keep coming with the same dictionary. */
    @SuppressWarnings("ReferenceEquality")
    private void encodeDictionary(DictionaryBlock block, int[] codes) {
        ValueBlock entries = block.getDictionary();
        if (entries != dictionary) {
            dictionary = entries;
            dictionaryCodes = new int[entries.getPositionCount()];
            Arrays.fill(dictionaryCodes, UNKNOWN);
        }
        int[] known = dictionaryCodes;
        int[] ids = block.getRawIds();
        int offset = block.getRawIdsOffset();
        for (int row = 0; row < codes.length; row++) {
            int id = ids[offset + row];
            int code = known[id];
            if (code == UNKNOWN) {
                code = code(entries, id);
                known[id] = code;
            }
            codes[row] = code;
        }
    }

    private int code(ValueBlock block, int position) {
        int next = size();
        int code;
        if (block.isNull(position)) {
            nullCode = nullCode == UNKNOWN ? next : nullCode;
            code = nullCode;
        } else if (objects == null) {
            code = longs.putIfAbsent(Vector.bitsAt(type, block, position), next);
        } else {
            int index = byBytes
                    ? objects.putIfAbsent(new Block[] {writeNativeValue(VARBINARY, ValueBytes.of(block, position))}, 0)
                    : objects.putIfAbsent(new Block[] {block}, position);
            if (index == objectCodes.size()) {
                objectCodes.add(next);
            }
            code = objectCodes.getInt(index);
        }
        if (code == next) {
            values.append(block, position);
        }
        return code;
    }

    public long retainedBytes() {
        return values.getRetainedSizeInBytes()
                + longs.retainedBytes()
                + 4L * (dictionaryCodes.length + objectCodes.size())
                + (objects == null ? 0 : objects.getEstimatedSize());
    }
}
