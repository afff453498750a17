package io.trinokylin.plugin.build;

import static io.trino.spi.type.IntegerType.INTEGER;

import com.google.inject.Inject;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorSession;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.query.ExprColumn;
import io.trinokylin.plugin.scan.BatchPageSource;
import io.trinokylin.plugin.storage.CuboidReader;
import io.trinokylin.plugin.storage.Footer;
import io.trinokylin.plugin.storage.Storage;
import io.trinokylin.plugin.vector.Vector;
import io.trinokylin.store.segment.DataFile;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Reads one stored file, a row group at a time. */
public final class InputPageSource extends BatchPageSource {
    /** Creates page sources. */
    public record Factory(Storage.Factory storages, CuboidReader reader) {
        @Inject
        public Factory {}

        public ConnectorPageSource create(
                ConnectorSession session, InputHandle.Split split, List<ColumnHandle> columns) {
            return new InputPageSource(
                    storages.open(session),
                    reader,
                    split,
                    columns.stream().map(ExprColumn.class::cast).toList());
        }
    }

    private final Storage storage;
    private final CuboidReader reader;
    private final DataFile file;
    private final List<ExprColumn> columns;
    private long firstRow;
    private int rowGroup;
    private long bytes;

    private InputPageSource(Storage storage, CuboidReader reader, InputHandle.Split split, List<ExprColumn> columns) {
        this.storage = storage;
        this.reader = reader;
        this.file = split.file();
        this.columns = columns;
        this.firstRow = split.firstRow();
    }

    @Override
    protected @Nullable Page nextPage() {
        Footer footer = reader.footer(storage, file);
        if (rowGroup == footer.rowGroupCount()) {
            finish();
            return null;
        }
        int rows = footer.rows(rowGroup);
        Page page = new Page(
                rows,
                columns.stream()
                        .map(column -> column.equals(InputHandle.ROW)
                                ? Vector.toBlock(
                                        INTEGER,
                                        LongStream.range(firstRow, firstRow + rows)
                                                .toArray(),
                                        null)
                                : count(reader.uncachedColumn(
                                        storage, file, rowGroup, (Expr.Field) column.expression())))
                        .toArray(Block[]::new));
        firstRow += rows;
        rowGroup++;
        return page;
    }

    private Block count(Block block) {
        bytes += block.getSizeInBytes();
        return block;
    }

    @Override
    public long getCompletedBytes() {
        return bytes;
    }
}
