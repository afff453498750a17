package io.trinokylin.plugin.build;

import static java.util.Objects.requireNonNull;

import io.trinokylin.plugin.measure.Accumulator;
import io.trinokylin.plugin.vector.Blocks;
import io.trinokylin.plugin.vector.DictionaryEncoder;
import io.trinokylin.plugin.vector.GroupTable;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * Dictionary-encodes one lookup's dimensions as a single id. A city, its nation and its region then take the bits of
 * the city alone, which often makes a cuboid's key small enough to index an array.
 */
final class CompositeEncoding implements KeyEncoding {
    private final List<String> dimensions;
    private final GroupTable table;

    /** The combination of each of the other numbers, plus one. */
    private int[] known = new int[0];

    CompositeEncoding(List<String> dimensions, Map<String, DictionaryEncoder> encoders) {
        this.dimensions = dimensions;
        this.table = new GroupTable(
                dimensions.stream().map(id -> requireNonNull(encoders.get(id))).toList());
    }

    /** Every batch must come from the same numbering. */
    Batch encode(Batch batch) {
        if (known.length < batch.encoding().size()) {
            known = Arrays.copyOf(
                    known, Accumulator.capacity(known.length, batch.encoding().size()));
        }
        int[] origins = batch.numbers();
        int[] combinations = new int[origins.length];
        int signs = 0;
        for (int row = 0; row < origins.length; row++) {
            combinations[row] = known[origins[row]] - 1;
            signs |= combinations[row];
        }
        if (signs < 0) {
            learn(batch, combinations);
        }
        return new Batch(this, combinations);
    }

    private void learn(Batch batch, int[] combinations) {
        IntArrayList rows = new IntArrayList();
        for (int row = 0; row < combinations.length; row++) {
            if (combinations[row] < 0) {
                rows.add(row);
            }
        }
        int[] origins = Blocks.gather(batch.numbers(), rows.toIntArray());
        int[] found = table.add(
                dimensions.stream()
                        .map(id -> batch.encoding().codes(id, origins))
                        .toArray(int[][]::new),
                origins.length);
        for (int index = 0; index < found.length; index++) {
            known[origins[index]] = found[index] + 1;
            combinations[rows.getInt(index)] = found[index];
        }
    }

    @Override
    public int size() {
        return table.size();
    }

    @Override
    public int[] codes(String dimension, int[] numbers) {
        return table.codes(dimensions.indexOf(dimension), numbers);
    }

    long retainedBytes() {
        return 4L * known.length + table.retainedBytes();
    }
}
