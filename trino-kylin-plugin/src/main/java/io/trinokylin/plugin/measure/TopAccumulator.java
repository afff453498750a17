package io.trinokylin.plugin.measure;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.TypeUtils.writeNativeValue;

import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.airlift.slice.SliceInput;
import io.trino.spi.BlocksHashFactory;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.type.Int128;
import io.trino.spi.type.Type;
import io.trinokylin.plugin.vector.Blocks;
import io.trinokylin.plugin.vector.DictionaryEncoder;
import io.trinokylin.plugin.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/**
 * Sums a value by a key, and stores twice N of the greatest sums, so that a merge can often still prove its first N.
 */
public final class TopAccumulator extends ObjectAccumulator<KeySums> {
    private final int kept;
    private final DictionaryEncoder encoder;
    private final KeySums.Algebra algebra;

    TopAccumulator(int size, Type valueType, Type keyType, BlocksHashFactory hashes) {
        this.kept = 2 * size;
        this.encoder = DictionaryEncoder.grouping(keyType, hashes);
        this.algebra = new KeySums.Algebra(valueType.equals(DOUBLE));
    }

    @Override
    public void add(int[] groups, List<Vector> arguments) {
        long[] values = bits(arguments.get(0));
        boolean[] nulls = arguments.get(0).nulls();
        int[] keys = encoder.encode(arguments.get(1).block());
        for (int row = 0; row < groups.length; row++) {
            at(groups[row]).add(keys[row], nulls != null && nulls[row] ? KeySums.NO_SUM : algebra.term(values[row]));
            grew(groups[row], BYTES_PER_VALUE);
        }
    }

    private static long[] bits(Vector values) {
        if (Vector.fitsInBits(values.type())) {
            return values.bits();
        }
        return IntStream.range(0, values.block().getPositionCount())
                .mapToLong(row -> {
                    Int128 digits = values.block().isNull(row)
                            ? Int128.ZERO
                            : (Int128) values.type().getObject(values.block(), row);
                    if (digits.getHigh() != digits.getLow() >> 63) {
                        throw KeySums.overflow();
                    }
                    return digits.getLow();
                })
                .toArray();
    }

    /**
     * Returns keys and their sums among which are one group's first so many, and all that tie with them.
     *
     * @param approximate whether to return the greatest partial sums when no more is known
     * @param allRows whether the lists are of all the query's rows. If a FILTER left some out, their keys are missing,
     *     and have NULL sums
     * @return nothing if it cannot be proved that no other key belongs there
     */
    public Optional<Page> first(
            int group, int count, boolean approximate, boolean allRows, Type keyType, Type sumType) {
        KeySums.Ranking ranking = at(group).top(Integer.MAX_VALUE, true);
        long[] exact = ranking.sums();
        OptionalLong floor = ranking.floor();
        int[] sure = IntStream.range(0, exact.length)
                .filter(index -> floor.isEmpty() || algebra.compare(exact[index], floor.getAsLong()) > 0)
                .toArray();
        if (!allRows
                && Arrays.stream(exact).filter(sum -> sum != KeySums.NO_SUM).count() < count
                && (floor.isEmpty() || !approximate)) {
            return Optional.empty();
        }
        if (floor.isPresent() && sure.length < count) {
            ranking = at(group).top(count, false);
            if (!approximate || ranking.keys().length < count) {
                return Optional.empty();
            }
            sure = IntStream.range(0, ranking.keys().length).toArray();
        }
        BlockBuilder sums = sumType.createBlockBuilder(null, sure.length);
        for (int index : sure) {
            long sum = ranking.sums()[index];
            Object value = sumType.equals(DOUBLE)
                    ? (Object) Double.longBitsToDouble(sum)
                    : sumType.equals(BIGINT) ? (Object) sum : Int128.valueOf(sum);
            writeNativeValue(sumType, sums, sum == KeySums.NO_SUM ? null : value);
        }
        return Optional.of(new Page(
                Blocks.retype(new Vector(encoder.type(), encoder.decode(Blocks.gather(ranking.keys(), sure))), keyType),
                sums.build()));
    }

    @Override
    public List<Vector> stored(int[] groups) {
        return write(groups, sums -> serialize(sums.top(kept, true)));
    }

    @Override
    KeySums create() {
        return new KeySums(algebra);
    }

    @Override
    Slice serialize(KeySums sums) {
        return serialize(sums.top(Integer.MAX_VALUE, true));
    }

    /** The count and the floor, then the sums, then the keys, each after a byte that says whether it is NULL. */
    private Slice serialize(KeySums.Ranking ranking) {
        DynamicSliceOutput output = new DynamicSliceOutput(16 + 17 * ranking.keys().length);
        output.appendInt(ranking.keys().length)
                .appendByte(ranking.floor().isPresent() ? 1 : 0)
                .appendLong(ranking.floor().orElse(0))
                .writeLongs(ranking.sums());
        Vector keys = new Vector(encoder.type(), encoder.decode(ranking.keys()));
        long[] bits = Vector.fitsInBits(encoder.type()) ? keys.bits() : null;
        boolean[] nulls = keys.nulls();
        for (int index = 0; index < ranking.keys().length; index++) {
            boolean isNull = nulls != null && nulls[index];
            output.writeBoolean(isNull);
            if (bits != null) {
                output.writeLong(bits[index]);
            } else if (!isNull) {
                Slice key = encoder.type().getSlice(keys.block(), index);
                output.appendInt(key.length()).writeBytes(key);
            }
        }
        return output.slice();
    }

    @Override
    void merge(KeySums target, Slice stored) {
        SliceInput input = stored.getInput();
        long[] sums = new long[input.readInt()];
        boolean cut = input.readBoolean();
        long floor = input.readLong();
        input.readLongs(sums);
        target.addAll(
                encoder.encode(readKeys(input, sums.length)),
                sums,
                cut ? OptionalLong.of(floor) : OptionalLong.empty());
    }

    private Block readKeys(SliceInput input, int count) {
        Type type = encoder.type();
        if (Vector.fitsInBits(type)) {
            long[] bits = new long[count];
            boolean[] nulls = new boolean[count];
            for (int index = 0; index < count; index++) {
                nulls[index] = input.readBoolean();
                bits[index] = input.readLong();
            }
            return Vector.toBlock(type, bits, nulls);
        }
        BlockBuilder keys = type.createBlockBuilder(null, count);
        for (int index = 0; index < count; index++) {
            writeNativeValue(type, keys, input.readBoolean() ? null : input.readSlice(input.readInt()));
        }
        return keys.build();
    }

    @Override
    long bytes(KeySums sums) {
        return sums.bytes();
    }

    @Override
    public long retainedBytes() {
        return super.retainedBytes() + encoder.retainedBytes();
    }
}
