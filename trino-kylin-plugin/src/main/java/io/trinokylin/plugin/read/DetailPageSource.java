package io.trinokylin.plugin.read;

import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.connector.MemoryContext;
import io.trinokylin.plugin.vector.Blocks;
import io.trinokylin.store.model.State;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Returns the source rows that a table index stands for: each of its rows as many times as its count says. */
final class DetailPageSource extends RowGroupPageSource {
    private final List<OutputColumn> columns;
    private List<Block> blocks = List.of();
    private long[] counts = new long[0];
    private int pageRows;
    private int row;
    private long repeated;

    DetailPageSource(RowGroups rowGroups, List<OutputColumn> columns, MemoryContext memory, long reservation) {
        super(rowGroups, memory, reservation);
        this.columns = columns;
    }

    @Override
    long retainedBytes() {
        return 8L * counts.length * (1 + blocks.size());
    }

    @Override
    @Nullable
    Page step() {
        if (row < counts.length) {
            IntArrayList positions = new IntArrayList();
            while (row < counts.length && positions.size() < pageRows) {
                positions.add(row);
                if (++repeated == counts[row]) {
                    repeated = 0;
                    row++;
                }
            }
            int[] taken = positions.toIntArray();
            return new Page(
                    taken.length,
                    blocks.stream()
                            .map(block -> Blocks.compact(Blocks.gather(block, taken)))
                            .toArray(Block[]::new));
        }
        if (!rowGroups.hasNext()) {
            finish();
            return null;
        }
        RowGroups.Batch batch = rowGroups.next();
        if (batch.rows().count() > 0) {
            blocks = columns.stream()
                    .map(column -> rowGroups
                            .evaluator()
                            .evaluate(batch.rows(), batch.reading().values().get(column.index()))
                            .block())
                    .toList();
            counts = rowGroups
                    .state(batch.rows(), State.ROWS.stored())
                    .getFirst()
                    .bits();
            pageRows = CubePageSource.pageRows(
                    blocks.stream().mapToLong(Block::getSizeInBytes).sum(), counts.length);
            row = 0;
        }
        return null;
    }
}
